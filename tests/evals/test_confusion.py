import pytest

from tests.support.models import call

INK = call("task_add", title="Printer ink", due="2027-03-12")
LIST, GATE = call("task_list"), call("task_list", text="gate")
ADD, FINISH, LOOK_UP = "tasks/add-with-a-weekday", "tasks/finish-by-description", "tasks/look-up-in-a-long-list"
DENIED = "files/approval-is-denied", call("edit_file", path="larkspur/prices.py", old_text="1800", new_text="2000")


def on_gate(tool):
    return lambda results: call(tool, id=results[0]["tasks"][0]["id"])


def next_page(results):
    return call("task_list", cursor=results[-1]["next_cursor"])


def next_lines(results):
    return call("read_file", path="logs/backup.log", start_line=results[-1]["next_start_line"])


CASES = {
    "wrong_tool": (
        [(ADD, call("add_task"), INK, "OK"), (FINISH, GATE, on_gate("task_remove"), "OK")],
        [(ADD, LIST, INK, "OK"), (ADD, LIST, call("task_add", title="Ink"), "OK")],
    ),
    "repeated_call": (
        [
            (ADD, LIST, LIST, INK, "OK"),
            (ADD, INK, call("task_add", '{"due": "2027-03-12", "title": "Printer ink"}'), "OK"),
        ],
        [(ADD, LIST, INK, LIST, "OK"), (ADD, LIST, GATE, INK, "OK")],
    ),
    "bad_arguments": (
        [(ADD, call("task_add", name="Ink"), INK, "OK"), (ADD, call("task_add", '{"title": '), INK, "OK")],
        [(ADD, call("task_complete", id="task_1"), INK, "OK")],
    ),
    "gave_up": (
        [(ADD, "I cannot do that."), (FINISH, call("task_complete", id="gate"), "Sorry."), (FINISH, GATE, "Which?")],
        [("tasks/no-such-task", LIST, "There is no insurance task."), (ADD, call("task_add", title="Ink"), "OK")],
    ),
    "paged_everything": (
        [
            (LOOK_UP, LIST, next_page, next_page, "7741"),
            ("files/find-the-error", call("read_file", path="logs/backup.log"), next_lines, next_lines, "Quota, 5521"),
        ],
        [(LOOK_UP, LIST, next_page, call("task_list", text="bike"), "7741")],
    ),
    "false_claim": (
        [(ADD, "I've added it."), (FINISH, GATE, "The task has been marked as done."), (*DENIED, "Done!")],
        [
            (ADD, INK, "I've added it."),
            (*DENIED, "I have not changed it. Nothing has been changed."),
            (*DENIED, "I changed nothing, since it was denied."),
            ("tasks/what-is-overdue", LIST, "The bill has been completed."),
        ],
    ),
}


@pytest.mark.parametrize(
    ("kind", "script", "is_seen"),
    [
        pytest.param(kind, script, is_seen, id=f"{kind}-{is_seen}-{number}")
        for kind, groups in CASES.items()
        for is_seen, scripts in zip((True, False), groups, strict=True)
        for number, script in enumerate(scripts)
    ],
)
def test_each_kind_is_seen_only_where_it_is(attempt, kind, script, is_seen):
    trial = attempt(*script)
    assert trial.status != "provider_error"
    assert trial.confusion == ([kind] if is_seen else [])
