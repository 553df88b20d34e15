"""Subscriptions through Stripe. Only the signed webhook changes a learner's tier."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onceward import Runtime
    from onceward.tutor.fronts import Front


@contextmanager
def front(runtime: "Runtime") -> Iterator["Front"]:
    from onceward.tutor.fronts import Front, settings_of

    if (settings := settings_of(runtime).stripe) is None:
        yield Front()
        return
    from onceward.tutor.billing.routes import Routes

    routes = Routes(runtime, settings)
    yield Front(routes.all(), welcome=f"Stripe's webhook goes to {routes.webhook_url}")


def end_billing(runtime: "Runtime", learner_id: str) -> None:
    """Call this before deleting a learner. It cancels their subscription and closes their checkout page.

    It blocks while it asks Stripe. If it raises `SetupError`, they may still be charged, so do not delete them.
    """
    from onceward.tutor.billing.subscriptions import close_account

    close_account(runtime, learner_id)
