import asyncio
import itertools
import textwrap

import pytest

from onceward.evals.loading import load_suite
from onceward.evals.records import Conditions
from onceward.evals.trials import run_trial
from tests.support.models import Scripted


@pytest.fixture
def write_suite(tmp_path):
    numbers = itertools.count()

    def write(text):
        file = tmp_path / f"suite{next(numbers)}.yaml"
        file.write_text(textwrap.dedent(text), encoding="utf-8")
        return str(file)

    return write


@pytest.fixture
def attempt():
    """One trial of `SUITE/TASK`, by a model that follows the steps."""

    def attempt(name, *steps, **conditions):
        suite_name, _, task_id = name.rpartition("/")
        suite = load_suite(suite_name)
        (task,) = [task for task in suite.tasks if task.id == task_id]
        return asyncio.run(run_trial(suite, task, 1, lambda world: Scripted(*steps), Conditions(**conditions)))

    return attempt
