import pytest

from tests.support.calling import caller


@pytest.fixture
def runtime(start, mail):
    return start("documents", mail=mail.settings(), http={"public_url": "https://tools.example"})


@pytest.fixture
def ann(runtime):
    return caller(runtime, "ann")


@pytest.fixture
def bob(runtime):
    return caller(runtime, "bob")


@pytest.fixture
def folder(ann):
    """Ann's, with Bob as an editor."""
    return ann("create_shared_folder", name="Launch", invitees=["bob"])["folder_id"]


@pytest.fixture
def plan(ann, folder):
    """The arguments that name a document in that folder."""
    made = ann("create_document", title="Secret plan", content="Ship in May.", folder_id=folder)
    return {"document_id": made["document_id"]}
