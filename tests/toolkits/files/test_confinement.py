import os
import socket
import threading

import pytest

from onceward import Runtime, SetupError
from tests.support.calling import caller, verdict

KEY = "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n" + "hidden" * 12 + "\n"


@pytest.fixture
def outside(tmp_path):
    # Its name begins as the served folder's does.
    (tmp_path / "root-other").mkdir()
    (tmp_path / "root-other/note.txt").write_text("hidden\n")
    return tmp_path / "root-other"


def every_tool(call, path):
    results = [
        call("read_file", path=path),
        call("list_files", path=path),
        call("search_files", pattern=".", path=path),
        call("write_file", path=path, content="changed"),
        call("edit_file", path=path, old_text="hidden", new_text="changed"),
    ]
    return {verdict(result) for result in results}


def names(call, **arguments):
    return [entry["path"] for entry in call("list_files", **arguments)["entries"]]


@pytest.mark.usefixtures("both_openers")
def test_no_path_or_link_leads_outside(ann, root, outside):
    (root / "sub").mkdir()
    (root / "file").symlink_to(outside / "note.txt")
    (root / "folder").symlink_to(outside)
    (root / "sub/relative").symlink_to("../../root-other/note.txt")
    (root / "chain").symlink_to("sub/relative")
    (root / "dangling").symlink_to(outside / "new.txt")
    paths = ["..", "../root-other/note.txt", "sub/../../root-other/note.txt", str(outside / "note.txt")]
    paths += [f"{root}/../root-other/note.txt", "file", "folder", "folder/new/a.txt", "sub/relative", "chain"]
    for path in [*paths, "dangling"]:
        assert every_tool(ann, path) == {"not_authorized"}, path
    assert ann("search_files", pattern="hidden")["matches"] == []
    assert names(ann, glob="note.txt") == []
    assert {"path": "file", "type": "link"} in ann("list_files")["entries"]
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("note.txt", "hidden\n")]


@pytest.mark.usefixtures("both_openers")
def test_links_and_absolute_paths_that_stay_inside_work(ann, root, make):
    make({"docs/a.txt": "one\n"})
    (root / "relative").symlink_to("docs/a.txt")
    (root / "absolute").symlink_to(root / "docs/a.txt")
    (root / "around").symlink_to("../root/docs")
    (root / "docs/up").symlink_to("..")
    for path in ["relative", "absolute", "around/a.txt", "docs/up/docs/../docs/./a.txt", str(root / "docs/a.txt")]:
        assert ann("read_file", path=path)["content"] == "1\tone", path
    assert [match["file"] for match in ann("search_files", pattern="one")["matches"]] == [
        "absolute",
        "docs/a.txt",
        "relative",
    ]
    assert ann("edit_file", path="relative", old_text="one", new_text="two")["path"] == "docs/a.txt"
    assert (root / "relative").is_symlink() and (root / "docs/a.txt").read_text() == "two\n"


@pytest.mark.usefixtures("both_openers")
def test_a_circle_of_links_is_refused(ann, root):
    (root / "a").symlink_to("b")
    (root / "b").symlink_to("a")
    assert every_tool(ann, "a") == {"file_error"}
    assert ann("search_files", pattern="x")["matches"] == []


def test_swapping_a_folder_for_a_link_leaks_nothing(ann, root, make, outside):
    make({"sub/note.txt": "plain\n"})
    (root / "link").symlink_to(outside)
    done = threading.Event()

    def swap():
        while not done.is_set():
            for name in ("sub", "link"):
                (root / name).rename(root / "now")
                (root / "now").rename(root / name)

    swapper = threading.Thread(target=swap)
    swapper.start()
    seen = set()
    try:
        for number in range(20_000):
            read, found = ann("read_file", path="now/note.txt"), ann("search_files", pattern="plain|hidden")
            assert "hidden" not in f"{read}{found}"
            seen.add(verdict(read))
            if number % 20 == 0:
                ann("edit_file", path="now/note.txt", old_text="hidden", new_text="changed")
            if number > 500 and {"completed", "not_authorized"} <= seen:
                break
    finally:
        done.set()
        swapper.join()
    assert {"completed", "not_authorized"} <= seen and "internal_error" not in seen
    assert (outside / "note.txt").read_text() == "hidden\n"


@pytest.mark.usefixtures("both_openers")
def test_secrets_are_out_of_reach(ann, root, make):
    secrets = [".env", "app/.ENV.local", "prod.env", ".git/config", "app/.Git/HEAD", ".ssh/config", "id_rsa", "a.pem"]
    make(dict.fromkeys(secrets, "hidden\n") | {".env.example": "NAME=\n", "id_rsa.pub": "public\n"})
    (root / "harmless").symlink_to(".env")
    for path in [*secrets, "harmless", "app/../.env", ".git/hooks/new", "new/.git/config", "new/.env"]:
        assert every_tool(ann, path) == {"not_authorized"}, path
    assert names(ann, glob="*") == [".env.example", "app", "harmless", "id_rsa.pub"]
    assert ann("search_files", pattern="hidden")["matches"] == []
    assert "mean" not in ann("read_file", path="id_rs")["suggestion"].replace("mean 'id_rsa.pub'", "")
    assert not (root / "new").exists()


def test_a_private_key_is_known_by_its_content(ann, make):
    keys = {"deploy": KEY, "wide": KEY.encode("utf-16"), "account.json": '{"key": "' + KEY.replace("\n", "\\n") + '"}'}
    make(keys | {"parse.py": f"HEADER = {KEY.splitlines()[0]!r}\n"})
    for path in keys:
        assert verdict(ann("read_file", path=path)) == "not_authorized"
        assert verdict(ann("write_file", path=path, content="")) == "not_authorized"
    assert [match["file"] for match in ann("search_files", pattern="hidden|begin")["matches"]] == ["parse.py"]


def test_settings_deny_more_and_allow_some(serve, make):
    make({"diary/a.txt": "x", "fixtures/test.pem": KEY, "real.pem": KEY})
    ann = serve(deny=["diary/"], allow=["fixtures/*.pem"])
    assert every_tool(ann, "diary/a.txt") == every_tool(ann, "real.pem") == {"not_authorized"}
    assert verdict(ann("read_file", path="fixtures/test.pem")) == "completed"


@pytest.mark.usefixtures("both_openers")
def test_the_servers_own_files_are_out_of_reach(root, make):
    make({"my.toml": f"# hidden\n[toolkits.files]\nfolder = '{root}'\n[approval]\nwaive = ['files']\n", "a.txt": "x"})
    make({"state/notes.txt": "hidden"})
    (root / "alias").symlink_to("state")
    with Runtime(["files"], data=root / "state", db=f"sqlite:///{root}/main.db", config=root / "my.toml") as runtime:
        ann = caller(runtime)
        for path in ["my.toml", "main.db", "main.db-wal", "main.db-shm", "main.db-journal", "state", "alias/notes.txt"]:
            assert every_tool(ann, path) == {"not_authorized"}, path
        assert names(ann, glob="*") == names(ann) == ["a.txt", "alias"]
        assert ann("search_files", pattern="hidden")["matches"] == []


def test_each_actor_has_a_workspace_of_their_own(start_on_sqlite):
    runtime = start_on_sqlite("files", approval={"waive": ["files"]})
    actors = ["ann", "Ann", "acme/ann", "acme-ann", "acme", "..", "../..", "é", "e\u0301", "a" * 200, "a" * 199]
    for actor in actors:
        assert verdict(caller(runtime, actor)("write_file", path="mine.txt", content=actor)) == "completed"
    for actor in actors:
        call = caller(runtime, actor)
        assert [match["text"] for match in call("search_files", pattern=".")["matches"]] == [actor]
        assert every_tool(call, "../../onceward.db") == {"not_authorized"}


@pytest.mark.usefixtures("both_openers")
def test_what_is_no_text_file_gets_a_clear_refusal(ann, root, make, monkeypatch):
    make({"a.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "sub/a.txt": "IHDR"})
    os.mkfifo(root / "pipe")
    monkeypatch.chdir(root)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket")
    for path, words in {"a.png": "binary", "pipe": "named pipe", "socket": "a socket", "sub": "a folder"}.items():
        assert words in ann("read_file", path=path)["error"]
        assert words in ann("write_file", path=path, content="x")["error"]
    assert "named pipe" in ann("search_files", pattern="x", path="pipe")["error"]
    assert [match["file"] for match in ann("search_files", pattern="IHDR")["matches"]] == ["sub/a.txt"]


def test_a_device_is_refused(ann, root):
    try:
        os.mknod(root / "device", 0o20600, os.makedev(0, 0))
    except PermissionError:
        pytest.skip("only root can make a device")
    assert "a device" in ann("read_file", path="device")["error"]


def test_a_wrong_path_gets_an_example_and_never_the_folders_place(ann, root, make):
    make({"docs/README.md": "x"})
    assert "Did you mean 'docs/README.md'?" in ann("read_file", path="docs/readme.md")["suggestion"]
    for path in ["missing", "docs/README.md/x", "x" * 300, "a/" * 200, "missing/../docs", ""]:
        result = ann("read_file", path=path)
        assert result["outcome"] == "rejected" and "notes/todo.md" in result["suggestion"], result
        assert str(root) not in str(result)
    assert every_tool(ann, "a\0b") == {"invalid_arguments"}


@pytest.mark.parametrize("settings", [{"folder": "/no/such/folder"}, {"folder": ""}, {"deny": ["a\\"]}])
def test_wrong_settings_stop_the_start(start_on_sqlite, settings):
    with pytest.raises(SetupError, match=r"toolkits\.files"):
        start_on_sqlite("files", toolkits={"files": settings})


def test_no_descriptor_is_left_open(ann, make):
    make({"a/b/c.txt": "x\n" * 50, "a/d.bin": bytes(50), "key": KEY})

    def work():
        for path in ["a/b/c.txt", "a/d.bin", "key", "a", "a/../..", "a/none"]:
            ann("read_file", path=path), ann("search_files", pattern=".", path=path), ann("list_files", path=path)
        ann("list_files", glob="*", limit=2)
        return len(os.listdir("/dev/fd"))  # noqa: PTH208

    before = work()
    # The runtime may open a database connection meanwhile.
    assert max(work() for _ in range(20)) < before + 10
