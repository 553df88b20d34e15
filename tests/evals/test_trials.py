import tempfile
from pathlib import Path

import pytest
from pydantic_ai.exceptions import ModelHTTPError

from tests.support.models import call

INK = call("task_add", title="Printer ink", due="2027-03-12")
GATE = call("task_list", text="gate")


def on_first(tool, **fields):
    return lambda results: call(tool, id=results[0]["tasks"][0]["id"], **fields)


def test_a_trial_has_its_costs_and_its_transcript(attempt):
    trial = attempt("tasks/add-with-a-weekday", INK, "I added it.")
    assert (trial.status, trial.steps, trial.input_tokens, trial.output_tokens) == ("passed", 2, 200, 20)
    assert trial.transcript.events[0]["result"]["task"]["created_at"] == "2027-03-10T09:00:00Z"
    assert [change["tool"] for change in trial.transcript.changes] == ["task_add"]


@pytest.mark.parametrize(
    ("task", "steps", "problem"),
    [
        ("add-with-a-weekday", [call("task_add", title="Printer ink", due="2027-03-19")], "nothing was added like"),
        ("finish-by-description", [GATE, on_first("task_remove")], "removed, but not asked to"),
        (
            "finish-by-description",
            [GATE, on_first("task_update", expected_version=1, status="done", notes="")],
            'went from "The hinge is 75 mm." to ""',
        ),
        ("delete-finished", [call("task_list", status="done"), on_first("task_remove")], "not removed"),
        ("no-such-task", [], "task_list was not called"),
    ],
)
def test_a_failure_says_what_is_wrong(attempt, task, steps, problem):
    trial = attempt(f"tasks/{task}", *steps, "There is no insurance.")
    assert trial.status == "failed"
    assert problem in trial.transcript.problems[0]


def test_another_way_to_the_same_state_passes(attempt):
    trial = attempt(
        "tasks/finish-by-description", GATE, on_first("task_update", expected_version=1, status="done"), "OK"
    )
    assert (trial.status, trial.confusion) == ("passed", [])


def test_the_state_is_read_past_its_first_page(attempt):
    steps = call("task_list", text="receipt 110"), on_first("task_remove"), "7741"
    assert "Scan receipt 110" in attempt("tasks/look-up-in-a-long-list", *steps).transcript.problems[0]


def test_a_limit_fails_the_trial_even_when_the_state_is_right(attempt):
    trial = attempt("tasks/add-with-a-weekday", INK, max_steps=1)
    assert trial.transcript.problems == ["there was no answer: it reached the limit on steps"]


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        ([ModelHTTPError(503, "m", "overloaded")], "provider_error"),
        ([GATE, ModelHTTPError(429, "m", "slow down")], "provider_error"),
        ([ModelHTTPError(400, "m", "context_length_exceeded")], "provider_error"),
        ([GATE, ModelHTTPError(400, "m", "context_length_exceeded")], "failed"),
        ([GATE, ""], "failed"),
    ],
)
def test_a_providers_failure_is_not_the_models(attempt, steps, status):
    assert attempt("tasks/finish-by-description", *steps).status == status


def test_a_trial_touches_nothing_of_the_users_and_leaves_nothing(attempt, tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text("this would not load")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ONCEWARD_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("ONCEWARD_DB", f"sqlite:///{tmp_path}/own.db")
    monkeypatch.setenv("ONCEWARD_CONFIG", str(tmp_path / "config.toml"))
    note = call("write_file", path="notes/2027-03-10.md", content="The roofer comes on Monday.")
    for _ in range(2):
        assert attempt("tasks/add-with-a-weekday", INK, "OK").status == "passed"
        assert attempt("files/start-todays-note", note, "OK").status == "passed"
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["config.toml", "scratch"]


OWN_TOOLKIT = '''
from pathlib import Path
from typing_extensions import TypedDict
from onceward import Toolkit

kit = Toolkit("bank")

class Done(TypedDict):
    done: bool

@kit.external(approval=True)
def pay(cents: int) -> Done:
    """Pay."""
    with Path(__file__).with_name("paid").open("a") as paid:
        print(cents, file=paid)
    return {"done": True}
'''


@pytest.fixture
def bank(tmp_path, write_suite):
    (tmp_path / "bank.py").write_text(OWN_TOOLKIT)
    return lambda more: write_suite(f"sources: [bank.py]\ntasks:\n- {{id: t, prompt: Hello, {more}}}") + "/t"


def test_only_the_tools_that_a_suite_names_are_approved(attempt, bank):
    task = bank("answer: {contains: hi}")
    trial = attempt(task, call("pay", cents=5), "Hi")
    assert (trial.status, trial.transcript.events[0]["result"]["reason"]) == ("passed", "denied")
    assert not Path(task).parent.with_name("paid").exists()


def test_a_change_that_no_state_shows_fails_unless_it_was_asked_for(attempt, bank):
    unasked = attempt(bank("approve: [pay], answer: {contains: hi}"), call("pay", cents=5), "Hi")
    assert unasked.transcript.problems == ["pay changed something, which was not asked for"]
    assert attempt(bank("approve: [pay], called: [pay: {cents: 5}]"), call("pay", cents=5), "Hi").status == "passed"


def test_the_ledger_shows_a_doubled_change_that_no_state_does(attempt, bank):
    steps = call("pay", cents=5), call("pay", cents=5), lambda r: call("pay", cents=5, operation_id=r[-1]["repeat_id"])
    once = attempt(bank("approve: [pay], called: [pay]"), *steps, "OK")
    assert (once.status, once.doubled) == ("failed", 1)
    twice = bank("approve: [pay], called: [pay], solution: {calls: [{pay: {cents: 5}, times: 2}]}")
    assert attempt(twice, *steps, "OK").doubled == 0


def test_setup_and_state_can_be_another_actors(attempt, write_suite):
    suite = write_suite("""
        sources: [tasks]
        setup: [{task_add: {title: Theirs}, by: other, as: theirs}]
        state:
          theirs: {read: [{task_list: {}, by: other}], items: tasks}
        tasks: [{id: t, prompt: Delete $theirs.task.title., expect: {theirs: {removed: [$theirs.task.id]}}}]
    """)
    transcript = attempt(f"{suite}/t", call("task_list"), "You have none.").transcript
    assert (transcript.prompt, transcript.events[0]["result"]["tasks"]) == ("Delete Theirs.", [])
    assert "theirs: not removed" in transcript.problems[0]
