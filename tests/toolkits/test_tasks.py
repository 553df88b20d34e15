import pytest

from tests.support.calling import caller, verdict


@pytest.fixture
def runtime(start):
    return start("tasks")


@pytest.fixture
def ann(runtime):
    return caller(runtime)


def titles(call, **filters):
    return [task["title"] for task in call("task_list", **filters)["tasks"]]


def test_a_task_is_added_with_its_defaults(ann):
    task = ann("task_add", title="  Buy milk ")["task"]
    assert task == {
        "id": task["id"],
        "title": "Buy milk",
        "priority": "medium",
        "status": "todo",
        "due": None,
        "notes": "",
        "tags": [],
        "created_at": "2027-01-15T08:00:00Z",
        "completed_at": None,
        "version": 1,
    }
    assert ann("task_list") == {"outcome": "completed", "tasks": [task], "next_cursor": None}


@pytest.mark.parametrize("title", ["", "   ", "x" * 501])
def test_a_title_is_needed(ann, title):
    assert verdict(ann("task_add", title=title)) == "invalid_arguments"


def test_finishing_twice_changes_nothing_and_an_update_reopens(ann, clock):
    task_id = ann("task_add", title="milk")["task"]["id"]
    done = ann("task_complete", id=task_id)["task"]
    assert (done["status"], done["completed_at"], done["version"]) == ("done", "2027-01-15T08:00:00Z", 2)
    clock.advance(minutes=1)
    assert ann("task_complete", id=task_id)["task"] == done
    reopened = ann("task_update", id=task_id, expected_version=2, status="todo")["task"]
    assert reopened == done | {"status": "todo", "completed_at": None, "version": 3}


def test_an_update_leaves_omitted_fields_alone(ann):
    task = ann("task_add", title="milk", priority="high", due="2027-02-01", notes="oat", tags=["shop"])["task"]
    renamed = ann("task_update", id=task["id"], expected_version=1, title="eggs", due=None, priority="")["task"]
    assert renamed == task | {"title": "eggs", "version": 2}
    assert (titles(ann, text="milk"), titles(ann, text="oat"), titles(ann, tag="shop")) == ([], ["eggs"], ["eggs"])
    cleared = ann("task_update", id=task["id"], expected_version=2, clear_due=True, notes="", tags=[])["task"]
    assert cleared == renamed | {"due": None, "notes": "", "tags": [], "version": 3}
    assert titles(ann, tag="shop") == []


@pytest.mark.parametrize("changes", [{}, {"due": "2027-02-01", "clear_due": True}])
def test_an_update_that_says_nothing_clear_is_refused(ann, changes):
    task = ann("task_add", title="milk")["task"]
    assert verdict(ann("task_update", id=task["id"], expected_version=1, **changes)) == "invalid_arguments"


def test_a_stale_update_shows_the_present_task(ann):
    task_id = ann("task_add", title="milk")["task"]["id"]
    done = ann("task_complete", id=task_id)["task"]
    result = ann("task_update", id=task_id, expected_version=1, title="eggs")
    assert (verdict(result), result["id"], result["current_version"]) == ("stale_version", task_id, 2)
    assert result["current"] == done


def test_a_removed_task_is_gone_with_its_tags(ann):
    task = ann("task_add", title="milk", tags=["shop"])["task"]
    result = ann("task_remove", id=task["id"])
    assert (result["success"], result["removed"]) == (True, task)
    ann("task_add", title="eggs")
    assert (titles(ann), titles(ann, tag="shop")) == (["eggs"], [])


@pytest.mark.parametrize(
    ("tool", "more"),
    [("task_complete", {}), ("task_remove", {}), ("task_update", {"expected_version": 1, "notes": "x"})],
)
def test_another_actors_task_is_as_unknown_as_none(runtime, ann, tool, more):
    task = ann("task_add", title="secret", tags=["x"])["task"]
    bob = caller(runtime, "bob")
    for task_id in (task["id"], "task_0"):
        assert bob(tool, id=task_id, **more) == {
            "outcome": "rejected",
            "reason": "not_found",
            "error": f"There is no task '{task_id}'.",
            "suggestion": "Call task_list to find the right id; do not guess it.",
            "requested_id": task_id,
        }
    assert titles(bob) == titles(bob, tag="x") == titles(bob, text="secret") == []
    assert ann("task_list")["tasks"] == [task]


def test_filters(ann):
    ann("task_add", title="Ärztin anrufen", due="2027-03-01", tags=["Health", "health", "phone"])
    ann("task_add", title="Pay 100% of a/b", due="2027-02-01", notes="See the STRASSE letter", tags=["phone"])
    done = ann("task_add", title="snake_case", due="2027-01-20")["task"]
    ann("task_add", title="Undated")
    ann("task_complete", id=done["id"])
    assert titles(ann, status="done") == ["snake_case"]
    assert titles(ann, text="äRZT") == titles(ann, text="a\u0308rzt") == titles(ann, tag="HEALTH") == ["Ärztin anrufen"]
    assert titles(ann, text="straße") == titles(ann, text="%") == titles(ann, text="/") == ["Pay 100% of a/b"]
    assert titles(ann, text="_") == ["snake_case"]
    assert titles(ann, due_before="2027-03-01") == ["snake_case", "Pay 100% of a/b"]
    assert titles(ann, due_before="2028-01-01", status="todo", tag="phone") == ["Pay 100% of a/b", "Ärztin anrufen"]


@pytest.mark.parametrize("filters", [{}, {"tag": "x"}, {"due_before": "2028-01-01", "tag": "x"}])
@pytest.mark.parametrize("notes", ["", "é" * 4000], ids=["short", "long"])
def test_paging_gives_every_task_once_and_whole(ann, filters, notes):
    for number in range(60):
        ann("task_add", title=str(number), notes=notes, tags=["x"], due=f"2027-02-0{1 + number % 3}")
    pages = [ann("task_list", **filters)]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(ann("task_list", cursor=cursor, **filters))
    tasks = [task for page in pages for task in page["tasks"]]
    assert sorted(int(task["title"]) for task in tasks) == list(range(60))
    assert {task["notes"] for task in tasks} == {notes}
    assert verdict(ann("task_list", cursor=pages[0]["next_cursor"], status="done")) == "invalid_arguments"
