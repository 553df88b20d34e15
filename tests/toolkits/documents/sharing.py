import re


def link_for(mail, address):
    """The link in the last mail to that address."""
    letter = [message for to, message in mail.received if to == address][-1]
    return re.search(r"\S+/invitations/\w+", letter.get_content())[0]


def titles(call, **filters):
    return [document["title"] for document in call("list_documents", **filters)["documents"]]


def states(result):
    return [invitation["state"] for invitation in result["invitations"]]


def revoke(owner, folder_id, address):
    version = owner("list_collaborators", folder_id=folder_id)["version"]
    return owner("revoke_access", folder_id=folder_id, expected_version=version, address=address)
