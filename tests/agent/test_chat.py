"""The commands and the example, as real processes."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from tests.support.courier import deliveries
from tests.support.programs import ROOT, eventually

COURIER = ROOT / "tests/support/courier.py"
posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals and a pseudo-terminal")


@pytest.fixture
def chat(api):
    return ["chat", "--model", "local", "--base-url", api.url]


def test_one_prompt_shows_calls_answer_and_changes_as_inert_text(onceward, api, chat):
    api.steps = [("task_add", {"title": "Milk\x1b[2J\u202e"}), ("task_remove\x07", "{"), "All ✓ \x1b[31mremoved."]
    done = onceward.run(
        *chat, "tasks", input="\ufeffBuy milk", encoding="utf-8", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert api.requests[0]["messages"][-1]["content"] == "Buy milk"
    assert re.findall(r"-> (\w+)", done.stderr) == ["completed", "rejected"]
    assert re.fullmatch(r"All .*removed.\n\nChanges, from the ledger:\n  completed  task_add .*Milk.*\n", done.stdout)
    assert not set(done.stdout + done.stderr) & set("\x1b\u202e\x07")


def test_with_no_terminal_a_request_waits_and_the_command_shown_approves_it(courier_command, api, chat, world):
    api.steps = [("send_risky", {"to": "bob"}), "Sent!"]
    done = courier_command.run(*chat, COURIER, "-p", "Send", input="y\n", status=4)
    assert deliveries(world) == []
    subprocess.run(re.search("approve it: (.*)", done.stdout)[1], shell=True, check=True, input=b"")
    assert deliveries(world) == ["bob"]


@pytest.mark.parametrize(("mood", "outcome", "status"), [("", "completed", 1), ("drop", "uncertain", 6)])
def test_json_after_a_provider_error(courier_command, api, chat, world, mood, outcome, status):
    (world / "bob").write_text(mood)
    api.steps = [("send", {"to": "bob"}), 400]
    turn = courier_command.json(*chat, COURIER, "-p", "Send", status=status)
    assert (turn["stopped"], [change["outcome"] for change in turn["changes"]]) == ("model_error", [outcome])


@posix
def test_ctrl_c_ends_with_the_changes(onceward, api, chat):
    api.steps = [("task_add", {"title": "Milk"}), hang := threading.Event()]
    command = onceward.command(*chat, "tasks", "-p", "Milk")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=take_ctrl_c) as process:
        eventually(lambda: not api.steps, seconds=120)
        process.send_signal(signal.SIGINT)
        output = process.stdout.read()
    hang.set()
    assert process.returncode == 130 and "Interrupted." in output and "completed  task_add" in output


def take_ctrl_c():
    """A test run in the background would pass on that it ignores it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def at_a_terminal(command):
    ours, theirs = os.openpty()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, preexec_fn=take_ctrl_c) as process:
        os.close(theirs)

        def answer(keys, then):
            os.write(ours, keys.encode())
            shown = ""
            while not shown.endswith(then):
                shown += os.read(ours, 65536).decode()
            return shown

        try:
            yield process, answer
        finally:
            process.kill()
            os.close(ours)


@posix
def test_a_person_answers_at_a_terminal(courier_command, api, chat, world):
    api.steps = [*(("send_risky", {"to": to}) for to in ("bob", "cal")), "Sent.", ("send_risky", {"to": "dan"})]
    with at_a_terminal(courier_command.command(*chat, COURIER)) as (process, answer):
        answer("", then="\n> ")
        # The y is typed before there is any question.
        assert "| A crate for bob" in answer("Send\ny\n", then="[y/n] ")
        answer("perhaps\n", then="[y/n] ")
        assert "| A crate for cal" in answer("n\n", then="[y/n] ")
        assert re.findall(r"(\w+) +send_risky {", answer("Y\n", then="\n> "))[-2:] == ["rejected", "completed"]
        answer("One more\n", then="[y/n] ")
        process.send_signal(signal.SIGINT)
        assert "It waits for you" in answer("", then="\n> ")
        answer("\x04", then="")
        assert process.wait(60) == 0
    assert deliveries(world) == ["cal"]


def without_the_extra(onceward, *words):
    hidden = "dict.fromkeys(['pydantic_ai', 'openai', 'anthropic', 'google.genai'])"
    code = f"import sys; sys.modules.update({hidden}); from onceward.cli import main; main()"
    return subprocess.run([sys.executable, "-c", code, *words, *onceward.options], capture_output=True, text=True)


def test_only_chat_needs_the_extra(onceward):
    done = without_the_extra(onceward, "chat", "--model", "openai:gpt-5", "-p", "Hi")
    assert done.returncode == 2 and re.fullmatch(r"onceward: .*'agent' extra.*\n", done.stderr)
    exported = json.loads(without_the_extra(onceward, "tools", "tasks", "--format", "OpenAI").stdout)
    assert len(exported) == 6 and all(tool["function"]["strict"] for tool in exported)


@pytest.mark.anyio
async def test_the_mcp_format_is_what_the_server_lists(onceward):
    from mcp_types import Tool

    async with onceward.stdio_client("tasks") as client:
        listed = (await client.list_tools()).tools
    assert list(map(Tool.model_validate, onceward.json("tools", "tasks", "--format", "mcp"))) == listed


def test_the_hand_written_loop(api, tmp_path):
    api.steps = [("task_add", {"title": "Milk", "due": None, "notes": None, "operation_id": None}), "Added."]
    settings = {"OPENAI_BASE_URL": api.url, "OPENAI_API_KEY": "none", "ONCEWARD_DATA": str(tmp_path)}
    command = [sys.executable, ROOT / "examples/agent_loop.py", "local", "Milk"]
    output = subprocess.check_output(command, env=os.environ | settings, text=True)
    assert output.startswith("Added.\ncompleted task_add")
    assert json.loads(api.requests[1]["messages"][-1]["content"])["task"]["title"] == "Milk"
