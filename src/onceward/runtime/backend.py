"""Everything that needs the database. It is imported and opened on first use, to keep start-up quick."""

from collections.abc import Callable, Iterable, Mapping

from sqlalchemy.exc import DBAPIError

from onceward.contract.action import Effect
from onceward.contract.errors import SetupError
from onceward.contract.sections import Section
from onceward.contract.toolkit import Toolkit
from onceward.runtime import tables
from onceward.runtime.approvals import Approvals
from onceward.runtime.audit import AuditLog
from onceward.runtime.inbox import Inbox
from onceward.runtime.ledger import Ledger
from onceward.runtime.outbox import Outbox
from onceward.runtime.policy import Policy
from onceward.runtime.settings import Home
from onceward.runtime.tiers import Tiers
from onceward.runtime.tokens import Tokens
from onceward.store.database import Database
from onceward.store.errors import StoreError
from onceward.store.migrations import Layout, migrate


class Backend:
    def __init__(
        self,
        home: Home,
        toolkit_settings: Mapping[Toolkit, Section],
        effects: Iterable[Effect],
        policy: Policy,
        clock: Callable[[], float],
    ) -> None:
        self.home = home
        self.limits = home.settings.limits
        self.toolkit_settings = toolkit_settings
        self.effects = {(effect.toolkit.source, effect.name): effect for effect in effects}
        self.policy = policy
        self.serving_at: str | None = None
        self.clock = clock
        self.database = _open(home, toolkit_settings)
        self.ledger = Ledger(self.database, clock)
        self.tiers = Tiers(self.database, policy, clock)
        self.tokens = Tokens(self.database, clock)
        self.audit = AuditLog(self.database)
        self.approvals = Approvals(self.database, self.ledger, self.audit, clock)
        self.outbox = Outbox(self.database, self.ledger, self.tiers, self.audit, clock)
        self.inbox = Inbox(self.database, clock)

    def close(self) -> None:
        self.audit.close()
        self.database.close()


def _open(home: Home, toolkits: Iterable[Toolkit]) -> Database:
    layouts = [Layout(kit.name, kit.metadata, kit.migrations) for kit in toolkits if kit.has_tables]
    try:
        home.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = Database(home.database_url)
        try:
            migrate(database, [tables.layout, *layouts])
        except BaseException:
            database.close()
            raise
    except StoreError as error:
        raise SetupError(str(error)) from None
    except OSError as error:
        raise SetupError(f"Cannot keep data at {error.filename}: {error.strerror}.") from None
    except DBAPIError as error:
        raise SetupError(f"Cannot open the database: {' '.join(str(error.orig).split())}") from None
    return database
