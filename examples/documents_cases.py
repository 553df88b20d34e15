"""A rename that loses a race, and a folder with one bad invitee.

Run it with `python examples/documents_cases.py`. It starts a mail server of its own: `pip install aiosmtpd`.
"""

import socket
from tempfile import TemporaryDirectory

from aiosmtpd.controller import Controller

from onceward import Runtime


class Mailbox:
    def __init__(self):
        self.recipients = []

    async def handle_DATA(self, server, session, envelope):
        self.recipients += envelope.rcpt_tos
        return "250 Queued"


def a_collaborator_renames_first(ann, bob):
    folder_id = ann("create_shared_folder", name="Plans", invitees=["bob"])["folder_id"]
    document_id = ann("create_document", title="Plan", folder_id=folder_id)["document_id"]
    for version in range(1, 12):
        ann("edit_document", document_id=document_id, expected_version=version, content=f"Draft {version}")

    bob("rename_document", document_id=document_id, expected_version=12, new_title="Spring plan")
    ours = ann("rename_document", document_id=document_id, expected_version=12, new_title="Final plan")
    title = ann("read_document", document_id=document_id)["title"]
    print(f"Our rename: {ours['outcome']} at version {ours['current_version']}. The title stays {title!r}.")
    assert (ours["outcome"], ours["current_version"], title) == ("conflict", 13, "Spring plan")


def one_invitee_is_invalid(ann, mailbox):
    invitees = ["alice@example.com", "bob@example.com", "carol@example"]
    made = ann("create_shared_folder", name="Launch", invitees=invitees)
    print(f"The folder {made['folder_id']}: {made['outcome']}")
    for invitation in made["invitations"]:
        print(f"  {invitation['invitee']}: {invitation['state']}")
    assert [invitation["state"] for invitation in made["invitations"]] == ["completed", "completed", "rejected"]

    corrected = ann("invite_collaborator", folder_id=made["folder_id"], address="carol@example.com", role="editor")
    print(f"The corrected address: {corrected['outcome']}. All mail so far: {', '.join(sorted(mailbox.recipients))}")
    assert sorted(mailbox.recipients) == ["alice@example.com", "bob@example.com", "carol@example.com"]
    assert [folder["name"] for folder in ann("list_folders")["folders"]].count("Launch") == 1


def main():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    mailbox = Mailbox()
    smtp = Controller(mailbox, hostname="127.0.0.1", port=port, server_hostname="mail.example")
    smtp.start()
    config = {
        "mail": {"host": "127.0.0.1", "port": port, "security": "none", "sender": "agent@tools.example"},
        "http": {"public_url": "https://tools.example"},
    }
    with (
        TemporaryDirectory() as data,
        Runtime(["documents"], data=data, db=f"sqlite:///{data}/example.db", config=config) as runtime,
    ):

        def acting_as(actor):
            return lambda tool, **arguments: runtime.call(tool, arguments, actor=actor)

        a_collaborator_renames_first(acting_as("ann"), acting_as("bob"))
        one_invitee_is_invalid(acting_as("ann"), mailbox)
    smtp.stop()


if __name__ == "__main__":
    main()
