import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from onceward import SetupError
from tests.support.servers import NEWEST, OLDER, call

OPENING = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}},
}


@pytest.fixture
def site(open_site):
    return open_site("tutor", "tasks")


def headers(site, name, *senders, gateway=True):
    token = site.runtime.open().tokens.create(name, gateway=gateway)
    plain = [("authorization", f"Bearer {token}"), ("accept", "application/json, text/event-stream")]
    return plain + [("Onceward-Sender", sender) for sender in senders]


def post(site, sent, path="/mcp/tutor", message=OPENING):
    return site.client().post(path, json=message, headers=sent)


async def use(site, sent, mode, tool, **arguments):
    async with (
        httpx2.AsyncClient(headers=sent, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(f"{site.url}/mcp/tutor", http_client=http), mode=mode) as client,
    ):
        return await call(client, tool, **arguments)


@pytest.mark.anyio
@pytest.mark.parametrize("mode", [OLDER, NEWEST])
async def test_every_sender_is_an_actor_of_its_own(site, mode):
    one_token = headers(site, "claw")
    callers = [[*one_token, ("Onceward-Sender", sender)] for sender in ("boss", "Boss", ":boss")]
    callers += [headers(site, "acme/claw", "boss"), headers(site, "boss", "boss")]
    callers += [headers(site, name, gateway=False) for name in ("boss", "claw")]
    made = [await use(site, sent, mode, "register_learner", name="Sam") for sent in callers]
    assert len({each["learner_id"] for each in made}) == len(callers)

    first = {"learner_id": made[0]["learner_id"]}
    assert (await use(site, callers[1], mode, "get_learner_state", **first))["reason"] == "not_authorized"
    assert (await use(site, headers(site, "claw", "boss"), mode, "get_learner_state", **first))["name"] == "Sam"
    assert (await use(site, callers[0], mode, "task_list"))["reason"] == "unknown_tool"
    status_url = f"/operations/{made[0]['operation_id']}"
    assert [site.client().get(status_url, headers=sent).status_code for sent in callers[:2]] == [200, 404]


def test_a_gateway_names_exactly_one_sender_on_every_request(site):
    for senders in ([], [""], ["a", "b"], ["acme/boss"], ["a b"], ["zoë".encode()], ["x" * 161]):
        assert post(site, headers(site, "claw", *senders)).status_code == 400, senders
    assert site.client().get("/operations/1", headers=headers(site, "claw")).status_code == 400
    longest = headers(site, "g" * 38, "x" * 160)
    assert site.client().get("/operations/1", headers=longest).json()["reason"] == "not_found"


def test_one_senders_session_is_no_use_to_another(site):
    gateway = headers(site, "claw")
    session = post(site, [*gateway, ("Onceward-Sender", "ann")]).headers["mcp-session-id"]
    sent, ping = [*gateway, ("mcp-session-id", session)], {"jsonrpc": "2.0", "id": 2, "method": "ping"}
    replies = [post(site, [*sent, ("Onceward-Sender", who)], message=ping) for who in ("ann", "bob")]
    assert [reply.status_code for reply in replies] == [200, 404]
    assert post(site, sent, message=ping).status_code == 400


def test_a_gateway_reaches_nothing_but_the_tutor(site):
    sent = headers(site, "boss", "boss")
    assert [post(site, sent, path).status_code for path in ("/mcp/tutor/", "/mcp", "/mcp/tasks")] == [200, 403, 403]
    assert site.client().get("/audit", headers=sent).status_code == site.client().get("/audit").status_code != 200


def test_an_ordinary_token_cannot_name_a_sender(site):
    for sender in ("bob", ""):
        reply = post(site, headers(site, "ann", sender, gateway=False))
        assert (reply.status_code, "--gateway" in reply.text) == (403, True)


def test_no_token_is_made_whose_name_could_be_a_senders(start):
    tokens = start("tasks").open().tokens
    for name, gateway in (("claw::ann", False), ("claw::ann", True), ("claw:", True), ("g" * 39, True)):
        with pytest.raises(SetupError):
            tokens.create(name, gateway=gateway)
    assert tokens.holder_of(tokens.create("default/claw", gateway=True)) == ("claw", True)
