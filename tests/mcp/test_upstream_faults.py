import json
import os
import sys

import pytest

from onceward import SetupError
from tests.support.calling import caller
from tests.support.programs import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="looks for processes with a signal")
PATIENT = {"approval": {"waive": ["rough"]}, "limits": {"effect_wait_seconds": 60}}


@pytest.fixture
def rough(tmp_path):
    return {
        "command": [sys.executable, "-S", str(ROOT / "tests/mcp/rough.py")],
        "folder": str(tmp_path),
        "allow": ["add"],
    }


def calls(folder):
    return (folder / "methods").read_text().count("tools/call")


def assert_children_have_ended(folder):
    for pid in (folder / "pids").read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


def test_a_reply_that_cannot_be_read_is_uncertain_and_the_call_is_not_sent_again(start_on_sqlite, rough, tmp_path):
    ann = caller(start_on_sqlite("rough", servers={"rough": rough}, **PATIENT))
    assert [ann("add")["outcome"] for _ in range(2)] == ["uncertain"] * 2
    assert calls(tmp_path) == 1


def test_a_change_for_a_server_that_has_hung_is_known_not_to_be_sent(start_on_sqlite, rough, tmp_path):
    runtime = start_on_sqlite("rough", servers={"rough": rough | {"seconds": 3}}, **PATIENT)
    (tmp_path / "hung").touch()
    result = caller(runtime)("add")
    assert (result["outcome"], calls(tmp_path)) == ("rejected", 0)
    assert "nothing was sent" in result["error"]
    runtime.close()
    assert_children_have_ended(tmp_path)


def test_a_server_that_never_answers_stops_the_start_and_is_ended(start_on_sqlite, rough, tmp_path):
    (tmp_path / "hung").touch()
    with pytest.raises(SetupError, match="it did not answer"):
        start_on_sqlite("rough", servers={"rough": rough | {"seconds": 1}})
    assert_children_have_ended(tmp_path)


def test_a_start_that_fails_after_the_server_is_up_leaves_no_child(onceward, rough, tmp_path):
    # The child must not hold our pipe, or the command would seem to last as long as it does.
    rough["command"] = ["sh", "-c", 'exec "$@" 2>/dev/null', "sh", *rough["command"]]
    onceward.configure("[servers.rough]\n" + "\n".join(f"{key} = {json.dumps(value)}" for key, value in rough.items()))
    onceward.run("tools", "rough", "no_such_source", status=2)
    assert_children_have_ended(tmp_path)


def test_a_relative_program_is_found_from_its_folder(start_on_sqlite, rough, tmp_path):
    (tmp_path / "python").symlink_to(os.path.realpath(sys.executable))
    rough["command"][0] = "./python"
    assert "add" in start_on_sqlite("rough", servers={"rough": rough}).tools
