import pytest

from tests.support.calling import caller, race, verdict
from tests.support.shop import shop


@pytest.fixture
def runtime(start):
    runtime = start(shop)
    caller(runtime)("add_item", sku="A1", name="Secret lamp")
    return runtime


def test_an_update_takes_the_next_version(runtime):
    result = caller(runtime)("rename_item", sku="A1", expected_version=1, name="Lamp", operation_id="x")
    assert result == {"outcome": "completed", "operation_id": "x", "sku": "A1", "name": "Lamp", "version": 2}


def test_a_stale_version_is_a_conflict_with_the_present_row(runtime):
    result = caller(runtime)("rename_item", sku="A1", expected_version=2**62, name="Lamp")
    assert (result["outcome"], result["reason"], result["sku"]) == ("conflict", "stale_version", "A1")
    assert result["current_version"] == 1
    assert result["current"] == {"sku": "A1", "name": "Secret lamp", "cost": 0, "version": 1}


@pytest.mark.parametrize("actor", ["bob", "acme/ann"])
def test_another_actors_row_is_refused_and_not_shown(runtime, actor):
    other = caller(runtime, actor)
    for result in (other("rename_item", sku="A1", expected_version=9, name="Mine"), other("remove_item", sku="A1")):
        assert verdict(result) == "not_authorized"
        assert "Secret" not in str(result)
    assert verdict(other("add_item", sku="A1")) == "already_exists"
    assert other("list_items")["items"] == []


def test_of_several_updates_from_one_version_one_wins(start, runtime):
    servers = [caller(start(shop)) for _ in range(4)]
    results = race(4, lambda n: servers[n]("rename_item", sku="A1", expected_version=1, name=f"Name {n}"))
    assert sorted(map(verdict, results)) == ["completed", *["stale_version"] * 3]


def test_pages_neither_skip_nor_repeat_while_rows_come_and_go(runtime):
    ann = caller(runtime)
    for sku in ("A2", "A3", "A4", "A5"):
        ann("add_item", sku=sku)
    first = ann("list_items")
    ann("remove_item", sku="A3")
    ann("add_item", sku="A6")
    second = ann("list_items", cursor=first["next_cursor"])
    assert [item["sku"] for item in first["items"] + second["items"]] == ["A1", "A2", "A3", "A4", "A5", "A6"]
    assert second["next_cursor"] is None


@pytest.mark.parametrize("cursor", ["2", "!!", "é", "AAAAAAAAAAAA"])
def test_a_made_up_cursor_is_refused(runtime, cursor):
    assert verdict(caller(runtime)("list_items", cursor=cursor)) == "invalid_arguments"
