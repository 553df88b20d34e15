"""Import `sandbox` into a conftest to use it. It has the default cache, so the build happens once per machine."""

import pytest

from onceward.sandbox import Sandbox


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox() as shared:
        shared.prepare()
        yield shared
