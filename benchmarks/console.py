"""How long the console's pages take."""

import re
import subprocess
from contextlib import contextmanager
from functools import partial

import httpx2

from benchmarks.harness import data_folder, interleaved, onceward, prose, report, seconds_each
from onceward import Runtime

OPERATIONS = 10_000
PAGES = ["/", "/operations", "/operations?outcome=uncertain", "/audit", "/tools/task_add", "/resources"]


@contextmanager
def signed_in(data):
    command = onceward("serve", "tasks", "--port", 0, data=data)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(filter(None, (re.search(r"(http\S+)/sign-in/\S+", line) for line in server.stdout)))
            with httpx2.Client(base_url=link[1], trust_env=False) as client:
                client.post(link[0])
                yield client
        finally:
            server.terminate()


def pages():
    with data_folder() as data:
        with Runtime(["tasks"], data=data) as runtime:
            for _ in range(OPERATIONS):
                runtime.call("task_add", {"title": prose(40)})
        with signed_in(data) as client:

            def milliseconds(path):
                return 1000 * seconds_each(lambda each: client.get(each).raise_for_status(), [path] * 10)

            medians = interleaved({path: partial(milliseconds, path) for path in PAGES})
    report(f"console pages with {OPERATIONS:,} operations, ms", medians)


BENCHMARKS = [pages]
