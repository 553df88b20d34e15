"""Each framework's own agent, with a scripted model."""

import json
from dataclasses import dataclass

import pytest

from onceward import Toolkit
from onceward.agent import Dispatcher
from tests.support.courier import courier, deliveries
from tests.support.models import Scripted, call

pytestmark = pytest.mark.anyio


async def with_pydantic_ai(dispatcher, calls, api):
    from pydantic_ai import Agent

    from onceward.agent.pydantic_ai import Toolset

    model = Scripted(*(call(*each) for each in calls), "Done.")
    assert (await Agent(model, toolsets=[Toolset(dispatcher)]).run("Go")).output == "Done."
    assert dispatcher.instructions == (model.messages[-1].instructions or "")
    return model.results


async def with_openai_agents(dispatcher, calls, api):
    from agents import Agent, OpenAIChatCompletionsModel, RunConfig, Runner
    from openai import AsyncOpenAI

    from onceward.agent.openai_agents import tools

    api.steps = [*calls, "Done."]
    async with AsyncOpenAI(base_url=api.url, api_key="none") as client:
        agent = Agent("clerk", tools=tools(dispatcher), model=OpenAIChatCompletionsModel("fake", client))
        run = await Runner.run(agent, "Go", run_config=RunConfig(tracing_disabled=True))
    assert run.final_output == "Done." and api.requests[0]["tools"] == dispatcher.tools("openai")
    return [json.loads(item.output) for item in run.new_items if item.type == "tool_call_output_item"]


def langchain_agent(dispatcher, calls):
    from langchain.agents import create_agent
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.utils.function_calling import convert_to_openai_tool

    from onceward.agent.langchain import tools

    class Model(GenericFakeChatModel):
        def bind_tools(self, offered, **_):
            fields = [list(convert_to_openai_tool(tool)["function"]["parameters"]["properties"]) for tool in offered]
            assert fields == [list(tool.inputs.schema["properties"]) for tool in dispatcher.runtime.tools.values()]
            return self

    replies = [AIMessage("", tool_calls=[{"name": n, "args": a, "id": f"c{i}"}]) for i, (n, a) in enumerate(calls)]
    return create_agent(Model(messages=iter([*replies, "Done."])), tools(dispatcher))


def langchain_results(state):
    told = [message for message in state["messages"] if message.type == "tool"]
    results = [json.loads(message.content) for message in told]
    assert [each.status == "error" for each in told] == [
        each["outcome"] in ("rejected", "conflict") for each in results
    ]
    return results


async def with_langchain(dispatcher, calls, api):
    return langchain_results(await langchain_agent(dispatcher, calls).ainvoke({"messages": ["Go"]}))


async def with_blocking_langchain(dispatcher, calls, api):
    return langchain_results(langchain_agent(dispatcher, calls).invoke({"messages": ["Go"]}))


@pytest.fixture(params=[with_pydantic_ai, with_openai_agents, with_langchain, with_blocking_langchain])
def run(request, api):
    return lambda dispatcher, *calls: request.param(dispatcher, calls, api)


def verdicts(results):
    return [result.get("reason", result["outcome"]) for result in results]


async def test_the_runtime_checks_repairs_and_deduplicates(run, tasks):
    dispatcher, add = Dispatcher(tasks, actor="ann"), ("task_add", {"title": "Milk", "tags": '["a"]', "notes": None})
    results = await run(dispatcher, ("task_add", {"titel": "Milk"}), add, add, ("task_list", {}))
    assert verdicts(results) == ["invalid_arguments", "completed", "possible_duplicate", "completed"]
    assert [task["tags"] for task in tasks.call("task_list", actor="ann")["tasks"]] == [["a"]]
    assert [change.tool for change in dispatcher.take_changes()] == ["task_add"]


async def test_approval_and_uncertainty_stay_with_the_runtime(run, start_on_sqlite, world):
    async def approve(tool, preview):
        return {"A crate for bob": True, "A crate for cal": False}.get(preview)

    (world / "eve").write_text("drop")
    dispatcher = Dispatcher(start_on_sqlite(courier, toolkits={"courier": {"world": world}}), approve=approve)
    risky = [("send_risky", {"to": to}) for to in ("bob", "cal", "dan")]
    results = await run(dispatcher, *risky, ("send", {"to": "eve"}), ("send", {"to": "fay"}))
    assert verdicts(results) == ["completed", "denied", "awaiting_approval", "uncertain", "held_back"]
    assert deliveries(world) == ["bob", "eve"]


@dataclass
class Echo:
    words: list[str]


async def test_no_framework_takes_an_argument_for_its_own(run, start_on_sqlite):
    kit = Toolkit("names")

    @kit.read
    def echo(config: str, run_manager: str, callbacks: str, runtime: str, self: str, name: str) -> Echo:
        """Say them back."""
        return Echo([config, run_manager, callbacks, runtime, self, name])

    names = ["config", "run_manager", "callbacks", "runtime", "self", "name"]
    (result,) = await run(Dispatcher(start_on_sqlite(kit)), ("echo", {name: name for name in names}))
    assert result["words"] == names
