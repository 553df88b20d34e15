from functools import partial

import pytest

from onceward.toolkits.calendar.exporting import export_file
from onceward.toolkits.calendar.importing import import_file
from tests.support.calling import caller

SETTINGS = {"domains": {"default": ["example.com"]}, "actors": {"ann": {"address": "ann@example.com"}}}


class User:
    """One actor's calls: `ann("tool", field=value)`, and shorter forms of the common ones."""

    def __init__(self, runtime, actor="ann"):
        self.runtime, self.actor, self._call = runtime, actor, caller(runtime, actor)

    def __call__(self, tool, /, **arguments):
        return self._call(tool, **arguments)

    def other(self, actor):
        return User(self.runtime, actor)

    def create(self, start="2027-03-15T10:00:00Z", duration_minutes=60, title="Review", **more):
        return self("create_event", title=title, start=start, duration_minutes=duration_minutes, **more)

    def change(self, tool, event, **arguments):
        return self(tool, event_id=event["event_id"], expected_version=event["version"], **arguments)

    def events(self, start="2027-03-01", end="2027-05-01", timezone="UTC", **more):
        found, cursor = [], None
        while True:
            page = self("list_events", start=start, end=end, timezone=timezone, cursor=cursor, **more)
            assert page["outcome"] == "completed" and "output_cut" not in page, page
            found, cursor = found + page["events"], page["next_cursor"]
            if not cursor:
                return found

    def starts(self, *window, **more):
        return [event["start"] for event in self.events(*window, **more)]

    def inbox(self):
        return [row["text"] for row in reversed(self.runtime.open().inbox.recent(self.actor, limit=100))]

    def load(self, text):
        transaction = partial(self.runtime.open().database.transaction, f"actor {self.actor}")
        return import_file(text.encode() if isinstance(text, str) else text, self.actor, transaction)

    def export(self):
        return export_file(self.runtime.open().database.execute, self.actor).decode()


@pytest.fixture
def user_with(start_on_sqlite):
    def user_with(settings=SETTINGS, *, start=start_on_sqlite, **config):
        return User(start("calendar", toolkits={"calendar": settings}, **config))

    return user_with


@pytest.fixture
def ann(user_with, mail):
    return user_with(mail=mail.settings())


@pytest.fixture
def ann_on_each_database(user_with, start, mail):
    return user_with(start=start, mail=mail.settings())


@pytest.fixture
def ics():
    """A calendar file of events, each given as its lines with spaces or line breaks between."""

    def ics(*events, header=""):
        lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:test", *header.splitlines()]
        for event in events:
            lines += [
                "BEGIN:VEVENT",
                *map(str.strip, event.strip().split("\n" if "\n" in event else " ")),
                "END:VEVENT",
            ]
        return "\r\n".join([*lines, "END:VCALENDAR", ""])

    return ics
