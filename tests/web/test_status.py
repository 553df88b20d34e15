from urllib.parse import quote

import pytest

from tests.support.servers import call, http_client


@pytest.mark.parametrize("operation_id", ["plain", "a/b/", "/../x", "50% ?#+&é😀", "%2F", "two\nlines", "<b>"])
def test_any_id_gives_a_program_json_and_a_person_the_page(site, operation_id):
    result = site.agent()("send_risky", to="zoe", operation_id=operation_id)
    path, ann = f"/operations/{quote(operation_id, safe='')}", site.person()
    for address in (path, f"/operations/{result['job_id']}"):
        assert site.program().get(address).json() == result | {"status_url": site.url + path}
        assert result["job_id"] in ann.get(address).text


def test_a_token_reads_only_its_own_actors_results_even_an_operators(site):
    job_id = site.agent()("send_risky", to="zoe", operation_id="one")["job_id"]
    for actor in ("bob", "boss"):
        for any_id in ("one", job_id):
            reply = site.program(actor).get(f"/operations/{any_id}")
            assert (reply.status_code, reply.json()["reason"]) == (404, "not_found")
    for client in (site.client(), site.client(authorization="Bearer ow_wrong")):
        reply = client.get("/operations/one")
        assert (reply.status_code, reply.json()["error"]) == (401, "invalid_token")
    assert "onceward login" in site.client(accept="text/html").get("/operations/one").text


def test_a_denied_operation_is_found_and_look_ups_are_limited_and_audited(open_site):
    site = open_site(limits={"calls_per_minute": 3})
    site.runtime.deny(site.agent()("send_risky", to="zoe", operation_id="one")["job_id"])
    program = site.program()
    found, invalid, limited = (program.get(f"/operations/{any_id}") for any_id in ("one", "%00", "one"))
    assert (found.status_code, found.json()["reason"], invalid.status_code) == (200, "denied", 400)
    assert (limited.status_code, limited.headers["retry-after"]) == (429, "20")
    assert [row["via"] for row in site.runtime.open().audit.recent(limit=9, tool="get_operation")] == ["http"] * 3


@pytest.mark.anyio
async def test_the_status_url_of_a_call_over_mcp_follows_it_to_its_end(site):
    program = site.program()
    async with http_client(f"{site.url}/mcp", program.headers["authorization"].split()[1]) as client:
        pending = await call(client, "send_risky", to="zoe", operation_id="a/b c")
    assert program.get(pending["status_url"]).json() == pending
    site.person().submit(f"/approvals/{pending['job_id']}/approve")
    assert program.get(pending["status_url"]).json() == {"outcome": "completed", "operation_id": "a/b c", "to": "zoe"}
