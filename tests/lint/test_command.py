import json

import pytest

from tests.support.linting import taking, text, tool
from tests.support.programs import ROOT


@pytest.fixture
def saved(tmp_path):
    def save(*tools, name="tools.json"):
        (tmp_path / name).write_text(json.dumps({"tools": tools}))
        return tmp_path / name

    return save


def test_an_error_fails_and_says_how_to_fix_it(onceward, saved):
    file = saved(taking(ids=text("A list of IDs.")))
    shown = onceward.run("lint", file, status=1).stdout
    assert "error: contradiction\n  refund_order: `ids` is described as a list" in shown
    report = onceward.json("lint", file, status=1)
    (finding,) = report["findings"]
    assert (report["errors"], report["advice"], finding["tool"], finding["level"]) == (1, 0, "refund_order", "error")
    assert f"Fix: {finding['fix']}" in shown
    assert f"about {report['estimated_tokens']} tokens" in shown
    assert not onceward.data.exists()


def test_advice_fails_only_on_request_and_can_be_ignored(onceward, saved):
    file = saved(tool("get_order", "Get it."), tool("pay_order", "Pay it."), name="TOOLS.JSON")
    assert onceward.json("lint", file)["advice"] == 2
    left = onceward.json("lint", file, "--fail-on-advice", "--ignore", "when-to-call:get_order", status=1)
    assert [finding["tool"] for finding in left["findings"]] == ["pay_order"]
    onceward.run("lint", file, "--fail-on-advice", "--ignore", "overlap,when-to-call")
    assert "Did you mean 'overlap'?" in onceward.run("lint", file, "--ignore", "overlaps", status=2).stderr


def test_files_and_toolkits_are_one_list(onceward, saved):
    report = onceward.json("lint", saved(tool("add_item")), ROOT / "examples/shop.py", status=1)
    assert [each["tool"] for each in report["findings"] if each["rule"] == "invalid-name"] == ["add_item"]
    assert "get_operation" in [each["name"] for each in report["tools"]]


def test_a_source_that_is_not_there(onceward, tmp_path):
    assert "Cannot read gone.json" in onceward.run("lint", "gone.json", status=2, cwd=tmp_path).stderr
    assert "Did you mean 'tasks'?" in onceward.run("lint", "task", status=2, cwd=tmp_path).stderr


def test_a_strangers_text_cannot_steer_the_terminal(onceward, saved):
    shown = onceward.run("lint", saved(tool("pay\x1b[2J\ud800")), status=1).stdout
    assert "\x1b" not in shown
    assert r"pay\x1b[2J\ud800" in shown
