import pytest

from tests.support.calling import race, verdict


def test_an_events_life(ann_on_each_database):
    ann = ann_on_each_database
    event = ann.create("2027-03-15T11:00:00+01:00", location="Room 1", attendees=["Bob <Bob@Example.com>"])
    assert (event["version"], event["end"]) == (1, "2027-03-15T12:00:00+01:00")
    moved = ann.change("move_event", event, new_start="2027-03-16T09:00:00Z")
    assert (moved["previous_start"], moved["end"]) == ("2027-03-15T10:00:00Z", "2027-03-16T10:00:00Z")
    edited = ann.change("edit_event", moved, title="Plan; a, b\\n", location="", description="One\nTwo")
    assert ann.events() == [
        {
            "event_id": event["event_id"],
            "version": 3,
            "title": "Plan; a, b\\n",
            "start": "2027-03-16T09:00:00Z",
            "end": "2027-03-16T10:00:00Z",
            "attendees": ["bob@example.com"],
            "description": "One\nTwo",
        }
    ]
    assert ann.change("cancel_event", edited)["outcome"] == "completed"
    assert ann.events() == [] and verdict(ann("get_event", event_id=event["event_id"])) == "not_found"


def test_of_racing_moves_one_wins(ann_on_each_database):
    ann = ann_on_each_database
    event = ann.create()
    results = race(6, lambda number: ann.change("move_event", event, new_start=f"2027-03-2{number}T10:00:00Z"))
    (won,) = (result for result in results if result["outcome"] == "completed")
    assert [verdict(result) for result in results].count("stale_version") == 5 and ann.starts() == [won["start"]]


def test_adding_one_attendee_keeps_the_others_and_tells_only_them(ann, mail):
    event = ann.create(attendees=["bob@example.com", "cal@example.com"])
    mail.received.clear()
    changed = ann.change("change_attendees", event, add=["dee@example.com", "BOB@example.com"])
    assert changed["attendees"] == ["bob@example.com", "cal@example.com", "dee@example.com"]
    assert mail.recipients == ["dee@example.com"]


def test_a_change_to_what_already_is_tells_nobody(ann, mail):
    event = ann.create(attendees=["bob@example.com"])
    assert ann.change("move_event", event, new_start="2027-03-15T11:00:00+01:00")["version"] == 1
    assert ann.change("change_attendees", event, add=["bob@example.com"])["version"] == 1
    assert ann.change("edit_event", event, title="Review")["version"] == 1
    assert len(mail.received) == 1


def test_undoing_a_change_is_no_duplicate(ann):
    event = ann.create()
    assert verdict(ann.create()) == "possible_duplicate"
    there = ann.change("move_event", event, new_start="2027-03-16T10:00:00Z")
    back = ann.change("move_event", there, new_start="2027-03-15T10:00:00Z")
    ann.change("cancel_event", back)
    assert (back["version"], ann.create()["outcome"]) == (3, "completed")


def test_a_guest_sees_the_meeting_but_cannot_move_it(ann_on_each_database):
    ann = ann_on_each_database
    bob, event = ann.other("bob"), ann.create(attendees=["bob"])
    (seen,) = bob.events()
    assert (seen["event_id"], seen["organizer"]) == (event["event_id"], "ann")
    for tool, more in [("move_event", {"new_start": "2027-03-16T10:00:00Z"}), ("cancel_event", {})]:
        refused = bob.change(tool, seen, **more)
        assert verdict(refused) == "not_authorized" and "only ann" in refused["error"]
    ann.change("change_attendees", event, remove=["bob"])
    assert bob.events() == [] and verdict(bob("get_event", event_id=event["event_id"])) == "not_authorized"
    assert [text.splitlines()[0] for text in bob.inbox()] == ["Invitation: Review", "Uninvited: Review"]


def test_an_imported_meeting_of_someone_else_is_a_guests(ann, ics, mail):
    times = "DTSTART:20270315T100000Z ATTENDEE:mailto:bob@example.com"
    ann.load(ics(f"UID:1 SUMMARY:a {times} ORGANIZER:mailto:zed@other.example"))
    ann.load(ics(f"UID:2 SUMMARY:b {times} ORGANIZER;CN=Ann:MAILTO:Ann@Example.com"))
    theirs, ours = sorted(ann.events(), key=lambda event: event["title"])
    assert verdict(ann.change("move_event", theirs, new_start="2027-03-16T10:00:00Z")) == "not_authorized"
    assert mail.received == []
    assert ann.change("move_event", ours, new_start="2027-03-16T10:00:00Z")["outcome"] == "completed"
    assert mail.recipients == ["bob@example.com"]


@pytest.mark.parametrize("stranger", ["bob", "acme/ann"])
def test_nothing_of_anothers_event_is_revealed(ann, stranger):
    event, other = ann.create(title="Secret"), ann.other(stranger)
    results = [other("get_event", event_id=event["event_id"]), other.change("cancel_event", event | {"version": 9})]
    assert [verdict(result) for result in results] == ["not_authorized"] * 2
    assert "Secret" not in str(results) and "ann" not in str(results) and other.events() == []


def test_attendees_stay_within_the_tenant(user_with):
    actors = {"acme/bob": {"address": "bob@acme.example"}, "zed": {"address": "zed@acme.example"}}
    ann = user_with({"actors": actors}).other("acme/ann")
    assert (
        verdict(ann.create(attendees=["other/bob"]))
        == verdict(ann.create(attendees=["default/zed"]))
        == "not_authorized"
    )
    event = ann.create(attendees=["bob@acme.example", "cal", "zed@acme.example"])
    assert event["attendees"] == ["acme/bob", "acme/cal", "zed@acme.example"]
    assert [len(ann.other(actor).events()) for actor in ("acme/bob", "acme/cal", "cal", "zed")] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"start": "2027-03-15T10:00:00"}, "such as 2027-03-15T09:30:00+01:00"),
        ({"start": "2027-03-15T00:00:00"}, "offset"),
        ({"start": "tomorrow"}, "offset"),
        ({"start": 1800000000}, "offset"),
        ({"start": "9999-12-31T23:00:00Z"}, "years"),
        ({"start": "2027-03-15"}, "all-day"),
        ({"duration_minutes": 0}, "greater than 0"),
        ({"timezone": "Mars/Olympus"}, "Europe/Berlin"),
        ({"start": "2027-07-05T10:00:00+01:00", "timezone": "Europe/Berlin"}, "2027-07-05T11:00:00+02:00"),
        ({"attendees": ["Bob Smith"]}, "neither"),
        ({"attendees": ["bob@example"]}, "neither"),
        ({"attendees": ["a@example.com, b@other.example"]}, "neither"),
        ({"attendees": ["a@example.com\r\nBcc: b@other.example"]}, "neither"),
        ({"repeat": "FREQ=WEEKLY"}, "needs a time zone"),
        ({"repeat": "weekly", "timezone": "UTC"}, "FREQ"),
        ({"repeat": "FREQ=WEEKLY;BYDAY=TU", "timezone": "UTC"}, "Monday"),
        ({"repeat": "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "timezone": "UTC"}, "no occurrence"),
        ({"repeat": "FREQ=SECONDLY", "timezone": "UTC"}, "288 times a day"),
        ({"repeat": "FREQ=DAILY;COUNT=0", "timezone": "UTC"}, "COUNT"),
        ({"repeat": "FREQ=DAILY;INTERVAL=0", "timezone": "UTC"}, "INTERVAL"),
    ],
)
def test_a_bad_event_is_refused_with_its_cause(user_with, arguments, words):
    ann = user_with()
    refused = ann.create(**arguments)
    assert verdict(refused) == "invalid_arguments" and words in refused["error"]
    assert ann.events() == []


def test_an_unclear_change_is_refused(ann):
    event = ann.create(attendees=["bob"])
    for tool, arguments in [
        ("change_attendees", {}),
        ("change_attendees", {"remove": ["cal"]}),
        ("change_attendees", {"add": ["bob"], "remove": ["bob"]}),
        ("edit_event", {}),
        ("move_event", {"new_start": "2027-03-16"}),
        ("cancel_event", {"occurrence": "2027-03-22T10:00:00Z"}),
    ]:
        assert verdict(ann.change(tool, event, **arguments)) == "invalid_arguments"
    assert ann.change("move_event", event, new_start="2027-03-16", duration_minutes=2880)["end"] == "2027-03-18"


def test_an_event_in_the_hour_that_the_clock_repeats(ann):
    event = ann.create("2027-10-31T02:30:00+02:00", timezone="Europe/Berlin")
    assert event["end"] == "2027-10-31T02:30:00+01:00"
    moved = ann.change("move_event", event, new_start="2027-10-31T02:15:00+01:00")
    assert (moved["start"], moved["end"]) == ("2027-10-31T02:15:00+01:00", "2027-10-31T03:15:00+01:00")


def test_text_stays_text(ann, mail):
    title = "Hi\r\nATTENDEE:mailto:eve@other.example\rEND:VEVENT =?utf-8?q?x?="
    ann.create(title=title, attendees=["bob@example.com"])
    (event,) = ann.events()
    assert event["attendees"] == ["bob@example.com"] and event["title"].split() == title.split()
    assert mail.received[0][1]["Subject"].endswith("END:VEVENT = ?utf-8?q?x?=")
