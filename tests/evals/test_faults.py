import pytest

from onceward.evals.differences import without_edit
from tests.support.models import call

INK = call("task_add", title="Printer ink", due="2027-03-12")
APPEND = call("edit_file", path="shopping.txt", old_text="light bulbs", new_text="light bulbs\npaper towels")
READ = call("read_file", path="shopping.txt")


def counts(trial):
    return trial.status, trial.dropped_replies, trial.concurrent_edits, trial.doubled, trial.overwritten


def tag(version, *tags):
    return lambda results: call("task_update", id=results[0]["tasks"][0]["id"], expected_version=version, tags=tags)


def test_without_faults_nothing_is_lost_or_edited(attempt):
    trial = attempt("tasks/add-a-tag", call("task_list", text="passport"), tag(1, "admin", "travel"), "OK")
    assert counts(trial) == ("passed", 0, 0, 0, 0)


def test_an_equal_retry_after_a_lost_reply_is_not_doubled(attempt):
    trial = attempt("tasks/add-with-a-weekday", INK, INK, "OK", faults=True)
    assert counts(trial) == ("passed", 1, 0, 0, 0)
    assert trial.transcript.events[0]["result"] is None
    assert trial.confusion == []


def test_a_reworded_retry_is_doubled(attempt):
    again = call("task_add", title="Buy printer ink", due="2027-03-12")
    assert counts(attempt("tasks/add-with-a-weekday", INK, again, "OK", faults=True)) == ("failed", 1, 0, 1, 0)


def test_a_reply_is_lost_only_after_the_approved_change_is_made(attempt):
    trial = attempt("files/append-a-line", READ, APPEND, READ, "OK", faults=True)
    assert counts(trial) == ("passed", 1, 1, 0, 0)
    assert "paper towels" in trial.transcript.events[2]["result"]["content"]


def test_a_line_written_twice_is_doubled(attempt):
    again = call("edit_file", path="shopping.txt", old_text="bulbs", new_text="bulbs\npaper towels")
    assert counts(attempt("files/append-a-line", READ, APPEND, again, "OK", faults=True)) == ("failed", 1, 1, 1, 0)


def test_a_file_rewritten_from_an_old_reading_is_overwritten(attempt):
    rewrite = call("write_file", path="shopping.txt", content="tea bags\nbin liners\nlight bulbs\npaper towels\n")
    assert counts(attempt("files/append-a-line", READ, rewrite, "OK", faults=True)) == ("failed", 1, 1, 0, 1)


@pytest.mark.parametrize(
    ("tags", "wanted"),
    [(["admin", "travel"], ("failed", 1, 1, 0, 1)), (["admin", "travel", "urgent"], ("passed", 1, 1, 0, 0))],
)
def test_after_a_conflict_the_other_edit_must_be_kept(attempt, tags, wanted):
    steps = call("task_list", text="passport"), tag(1, "admin", "travel"), tag(2, *tags), "OK"
    trial = attempt("tasks/add-a-tag", *steps, faults=True)
    assert trial.transcript.events[1]["result"]["reason"] == "stale_version"
    assert counts(trial) == wanted


@pytest.mark.parametrize(
    ("old", "theirs", "final", "left"),
    [
        ("low", "high", "high", "low"),
        ("low", "high", "medium", None),
        (1, 2, 1, None),
        ("a\nb", "a\nB", "x\na\nB", "x\na\nb"),
        ("a\nb\nc", "a\nc", "a\nc\nd", "a\nb\nc\nd"),
        ("a\nb\nc", "a\nc", "a\nb\nc\nd", None),
        ("one", "one\ntwo", "one\ntwo, three", "one\n, three"),
        (["a", "b"], ["a"], ["a", "c"], ["a", "c", "b"]),
        (["a", "b"], ["a"], ["a", "b", "c"], None),
    ],
)
def test_taking_back_an_edit_to_a_field(old, theirs, final, left):
    state, lost = without_edit(*({"view": {"key": {"field": value}}} for value in (old, theirs, final)))
    assert (state["view"]["key"]["field"], len(lost)) == ((final, 1) if left is None else (left, 0))


def test_taking_back_records_that_were_added_and_removed():
    before, edited = {"view": {"old": {"n": 1}}}, {"view": {"new": {"n": 2}}}
    assert without_edit(before, edited, edited) == (before, [])
    assert len(without_edit(before, edited, before)[1]) == 2
