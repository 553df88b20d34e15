import pytest

from tests.agent.fake_apis import fake_api


@pytest.fixture(autouse=True)
def nothing_leaves_this_machine(monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI", "GOOGLE"):
        monkeypatch.delenv(f"{provider}_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")


@pytest.fixture
def api():
    with fake_api() as server:
        yield server


@pytest.fixture
def tasks(start_on_sqlite):
    return start_on_sqlite("tasks")
