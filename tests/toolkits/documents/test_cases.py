import subprocess
import sys

import pytest

from tests.support.programs import ROOT
from tests.support.servers import Onceward, call, http_client
from tests.toolkits.documents.sharing import link_for, states


@pytest.fixture
def connect(tmp_path, db, mail):
    onceward = Onceward(tmp_path / "data", db)
    onceward.configure("[mail]\n" + "".join(f"{name} = {value!r}\n" for name, value in mail.settings().items()))
    with onceward.serve("documents") as server:
        yield lambda actor: http_client(f"{server.url}/mcp/documents", onceward.token(actor))


@pytest.mark.anyio
async def test_a_collaborators_rename_is_not_overwritten(connect):
    async with connect("acme/ann") as ann, connect("acme/bob") as bob:
        folder = await call(ann, "create_shared_folder", name="Launch", invitees=["bob"])
        made = await call(ann, "create_document", title="Plan", folder_id=folder["folder_id"])
        plan = {"document_id": made["document_id"]}
        for version in range(1, 12):
            await call(ann, "edit_document", **plan, expected_version=version, content=f"Draft {version}")
        assert (await call(ann, "read_document", **plan))["version"] == 12

        await call(bob, "rename_document", **plan, expected_version=12, new_title="Bob's title")
        ours = await call(ann, "rename_document", **plan, expected_version=12, new_title="Ann's title")
        assert (ours["outcome"], ours["document_id"], ours["current_version"]) == ("conflict", made["document_id"], 13)
        assert ours["current"]["title"] == "Bob's title"
        now = await call(ann, "read_document", **plan)
        assert (now["version"], now["title"], now["content"]) == (13, "Bob's title", "Draft 11")


@pytest.mark.anyio
async def test_one_invalid_invitee_of_three(connect, mail):
    async with connect("ann") as ann, connect("carol") as carol:
        invitees = ["alice@example.com", "bob@example.com", "carol@example"]
        made = await call(ann, "create_shared_folder", name="Launch", invitees=invitees)
        assert (made["outcome"], states(made)) == ("partial", ["completed", "completed", "rejected"])
        assert len({each["invitation_id"] for each in made["invitations"]}) == 3
        assert mail.recipients == invitees[:2]

        corrected = {"folder_id": made["folder_id"], "address": "carol@example.com", "role": "editor"}
        invited = await call(ann, "invite_collaborator", **corrected)
        assert (invited["outcome"], states(invited)) == ("completed", ["completed"])
        assert mail.recipients == [*invitees[:2], "carol@example.com"]
        await call(carol, "accept_invitation", link=link_for(mail, "carol@example.com"))
        for person in (ann, carol):
            assert [each["folder_id"] for each in (await call(person, "list_folders"))["folders"]] == [
                made["folder_id"]
            ]


def test_the_example_runs():
    shown = subprocess.check_output([sys.executable, ROOT / "examples/documents_cases.py"], text=True)
    assert "conflict at version 13" in shown and "carol@example: rejected" in shown
