import os
import uuid
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from onceward import Runtime
from tests.support.postgres import new_schema, postgres_server
from tests.support.receivers import mail_server
from tests.support.servers import Onceward

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# No test may reach the data of the person who runs it.
for name in ("ONCEWARD_DATA", "ONCEWARD_DB", "ONCEWARD_CONFIG"):
    os.environ.pop(name, None)


class Clock:
    def __init__(self):
        self.now = 1_800_000_000.0  # 2027-01-15T08:00:00Z

    def __call__(self):
        return self.now

    def advance(self, *, seconds=0, minutes=0, hours=0):
        self.now += seconds + 60 * minutes + 3600 * hours


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def new_database(request, tmp_path):
    """Makes the URL of an empty database. A test that uses it runs on both kinds."""
    if request.param == "sqlite":
        return lambda: f"sqlite:///{tmp_path / uuid.uuid4().hex}.db"
    server = request.getfixturevalue("postgres")
    return lambda: new_schema(server)


@pytest.fixture
def db(new_database):
    return new_database()


@pytest.fixture
def start_on_sqlite(tmp_path, clock):
    """Starts a runtime, for tests in which the database plays no part."""
    with ExitStack() as stack:

        def start(*toolkits, db=None, only=None, **config):
            runtime = Runtime(toolkits, data=tmp_path / "data", db=db, config=config, only=only, clock=clock)
            return stack.enter_context(runtime)

        yield start


@pytest.fixture
def start(start_on_sqlite, db):
    """Starts a runtime on each database. A second call is a restart, or a second server."""
    return lambda *toolkits, **config: start_on_sqlite(*toolkits, db=db, **config)


@pytest.fixture
def onceward(tmp_path):
    return Onceward(tmp_path / "data")


@pytest.fixture
def world(tmp_path):
    """The outside world of the courier toolkit."""
    (tmp_path / "world").mkdir()
    return tmp_path / "world"


@pytest.fixture
def start_courier(start, world):
    from tests.support.courier import courier

    return lambda world=world, **config: start(courier, toolkits={"courier": {"world": world}}, **config)


@pytest.fixture
def courier_command(onceward, world):
    """The command line, with settings for the courier toolkit."""
    onceward.configure(f"[toolkits.courier]\nworld = '{world}'\n")
    return onceward


@pytest.fixture
def mail():
    with mail_server() as server:
        yield server
