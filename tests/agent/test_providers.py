"""The providers' real clients, against fakes of their APIs."""

import json

import pytest

from onceward import Call, SetupError, Toolkit
from onceward.agent import Agent, model_named
from tests.support.courier import Sent

pytestmark = pytest.mark.anyio
MODELS = {
    "openai:gpt-6.1-sol": "OPENAI_API_KEY",
    "anthropic:claude-sonnet-5-5": "ANTHROPIC_API_KEY",
    "gemini:gemini-3.5-flash": "GEMINI_API_KEY",
    "Google:gemini-3.5-flash": "GOOGLE_API_KEY",
    "llama3.2:3b": None,
}


@pytest.fixture(params=MODELS)
def model(request, api, monkeypatch):
    for key in filter(None, MODELS.values()):
        if MODELS[request.param] in (key, None):
            monkeypatch.setenv(key, f"secret-{key}\n")
    monkeypatch.setenv("OPENAI_BASE_URL", api.url)
    api.key = MODELS[request.param]
    return model_named(request.param, None if request.param.startswith("openai") else api.url)


async def test_a_call_and_its_result_cross_the_wire(api, model, tasks):
    api.steps = [("task_add", {"title": "Milk"}), "Added."]
    turn = await Agent(tasks, model).run("Milk")
    assert (turn.error, turn.answer, turn.input_tokens, turn.output_tokens) == (None, "Added.", 200, 20)
    first, second = map(json.dumps, api.requests)
    assert all(words in first for words in ("task_update", "Labels to find it by", "Task IDs cannot be guessed"))
    assert turn.changes[0].result["task"]["id"] in second
    assert f"secret-{api.key}" in api.headers[0] if api.key else "secret-" not in api.headers[0]


async def test_a_refusal_ends_the_turn_with_its_words_and_the_changes(api, model, tasks):
    api.steps = [("task_add", {"title": "Milk"}), 401, "Yes."]
    agent = Agent(tasks, model)
    turn = await agent.run("Milk")
    assert (turn.stopped, len(turn.changes)) == ("model_error", 1) and "The provider says no." in turn.error
    assert (await agent.run("Is it there?")).answer == "Yes."


async def test_an_image_is_shown_unless_the_model_refuses_it(api, model, start_on_sqlite):
    kit = Toolkit("photos")

    @kit.read
    def photo(call: Call) -> Sent:
        """Show the photo."""
        call.attach(b"pixels", "image/png")
        return Sent("you")

    api.steps = [("photo", {}), 400, "I cannot see it."]
    assert (await Agent(start_on_sqlite(kit), model).run("Look")).answer == "I cannot see it."
    assert ["cGl4ZWxz" in json.dumps(request) for request in api.requests] == [False, True, False]
    assert "cannot be shown" in json.dumps(api.requests[2])


async def test_broken_json_goes_back_in_a_request_that_is_itself_sound(api, tasks):
    api.steps = [("task_add", '{"title": "Mi'), "Sorry."]
    await Agent(tasks, model_named("local", api.url)).run("Milk")
    *_, sent, told = api.requests[1]["messages"]
    assert isinstance(json.loads(sent["tool_calls"][0]["function"]["arguments"]), dict)
    assert json.loads(told["content"])["reason"] == "invalid_arguments"


@pytest.mark.parametrize(
    ("name", "base_url", "words"),
    [
        ("openai:gpt-6.1-sol", None, "set OPENAI_API_KEY"),
        ("anthropic:claude", None, "set ANTHROPIC_API_KEY"),
        ("gemini:flash", None, "set GEMINI_API_KEY"),
        ("antropic:claude", None, "Did you mean 'anthropic'?"),
        ("gpt-5", None, "names no provider"),
        ("openai:", "http://127.0.0.1", "names no model"),
        ("llama", "localhost:11434", "must start with http"),
        ("llama", "http://127.0.0.1:port", "must start with http"),
    ],
)
def test_a_model_that_cannot_be_had_is_one_clear_line(name, base_url, words):
    with pytest.raises(SetupError) as raised:
        model_named(name, base_url)
    assert words in str(raised.value) and "\n" not in str(raised.value)
