import os
import pty
import subprocess

import pytest

from tests.support.courier import deliveries
from tests.support.programs import ROOT, eventually

COURIER = ROOT / "tests/support/courier.py"


@pytest.fixture
def onceward_and_job(courier_command):
    return courier_command, courier_command.call("send_risky", {"to": "bea\x1b"}, "--from", COURIER, status=4)["job_id"]


def test_approve_shows_the_request_and_runs_it_with_no_server_up(onceward_and_job, world):
    onceward, job_id = onceward_and_job
    assert [each["job_id"] for each in onceward.json("approvals")] == [job_id]
    done = onceward.run("approve", job_id, stdin=subprocess.DEVNULL)
    assert "A crate for bea\\x1b\n" in done.stderr
    assert done.stdout == "Outcome: completed\n"
    assert onceward.json("approve", job_id)["outcome"] == "completed"
    assert "already been approved" in onceward.run("deny", job_id, status=2).stderr
    assert (deliveries(world), onceward.json("approvals")) == (["bea\x1b"], [])


def test_at_a_terminal_approve_asks_first(onceward_and_job, world):
    onceward, job_id = onceward_and_job
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")
    assert "Left as it was" in onceward.run("approve", job_id, stdin=terminal, status=2).stderr
    assert onceward.json("deny", job_id)["reason"] == "denied"
    assert deliveries(world) == []
    os.close(keyboard)
    os.close(terminal)


def test_a_worker_runs_what_is_approved(onceward_and_job, world):
    onceward, job_id = onceward_and_job
    with subprocess.Popen(onceward.command("worker", COURIER), stdout=subprocess.PIPE, text=True) as worker:
        try:
            assert worker.stdout.readline() == "Working for courier.\n"
            # Only the worker has the courier, since this command is told to load another toolkit.
            onceward.run("approve", job_id, "--yes", "--from", "tasks")
            assert eventually(lambda: deliveries(world)) == ["bea\x1b"]
        finally:
            worker.terminate()
    assert worker.returncode == 0


def test_a_command_finishes_its_slow_effect_before_it_exits(courier_command, world):
    courier_command.configure(f"limits.effect_wait_seconds = 0\ntoolkits.courier.world = '{world}'")
    (world / "bea").write_text("stall")
    command = courier_command.command("call", "send_async", '{"to": "bea"}', "--from", COURIER)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert '"pending"' in process.stdout.readline() + process.stdout.readline()
        (world / "bea").unlink()
        assert process.wait() == 4
    assert courier_command.json("operations")[0]["outcome"] == "completed"


def test_resolve_settles_an_uncertain_effect(courier_command, world):
    (world / "bea").write_text("drop")
    job_id = courier_command.call("post_parcel", {"tell": ["bea"]}, "--from", COURIER, status=6)["job_id"]
    assert "notify" in courier_command.run("resolve", job_id, status=2).stdout
    result = courier_command.json("resolve", job_id, "failed", "--note", "She has nothing.")
    assert result["outcome"] == "partial"
    assert result["effects"][0]["evidence"].endswith("found that it did not happen. She has nothing.")
    assert "Nothing there is uncertain" in courier_command.run("resolve", job_id, "completed", status=2).stderr
    assert "give the same here" in courier_command.run("approve", "job_0", status=2).stderr
