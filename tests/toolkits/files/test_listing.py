import json
import os

import pytest

from tests.support.calling import verdict


def paths(call, **arguments):
    return [entry["path"] for entry in call("list_files", **arguments)["entries"]]


def test_a_folder_is_listed_by_name(ann, root, make):
    make({"b.txt": "four", "a/c.txt": ""})
    os.utime(root / "b.txt", (0, 1_800_000_000))
    os.mkfifo(root / "pipe")
    (root / "to-a").symlink_to("a")
    assert ann("list_files")["entries"] == [
        {"path": "a", "type": "folder"},
        {"path": "b.txt", "type": "file", "size": 4, "modified": "2027-01-15T08:00Z"},
        {"path": "pipe", "type": "special"},
        {"path": "to-a", "type": "folder"},
    ]
    assert paths(ann, directory="a") == paths(ann, path="to-a/") == paths(ann, path="a/c.txt") == ["a/c.txt"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"glob": "*.py"}, ["a.py", "src/b.py", "src/deep/C.PY"]),
        ({"glob": "**/*.py", "path": "src"}, ["src/b.py", "src/deep/C.PY"]),
        ({"glob": "src/*.py"}, ["src/b.py"]),
        ({"glob": "./src/*.py", "path": "src"}, ["src/b.py"]),
        ({"glob": "src/**"}, ["src/b.py", "src/d.md", "src/deep", "src/deep/C.PY"]),
        ({"glob": "*.{md,log}"}, ["e.log", "src/d.md"]),
        ({"glob": "deep"}, ["src/deep"]),
    ],
)
def test_a_glob_finds_names_at_any_depth(ann, make, arguments, expected):
    make(dict.fromkeys(["a.py", "e.log", "src/b.py", "src/d.md", "src/deep/C.PY", "venv/f.py"], ""))
    make({".gitignore": "venv/\n*.log\n"})
    assert paths(ann, **arguments) == expected


def test_pages_lose_and_repeat_nothing(ann, serve, root, make, follow):
    names = [f"{number:04}" for number in range(1200)]
    make(dict.fromkeys(names, ""))
    first = ann("list_files")
    assert len(first["entries"]) == 40 and len(json.dumps(first)) < 4000
    assert [entry["path"] for entry in follow(ann, "list_files", limit=5000)] == names
    small = serve(limits={"output_bytes": 2000})
    assert [entry["path"] for entry in follow(small, "list_files", limit=1000)] == names
    (root / "0003").unlink()
    (root / "0040").unlink()
    assert paths(ann, cursor=first["next_cursor"])[0] == "0041"
    assert verdict(ann("list_files", glob="0*", cursor=first["next_cursor"])) == "invalid_arguments"


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_pages_of_a_tree(ann, make, follow, limit):
    make(dict.fromkeys(["a/b/c", "a/b/d", "a/e", "a.txt", "f/g"], ""))
    found = follow(ann, "list_files", glob="*", limit=limit)
    assert [entry["path"] for entry in found] == ["a", "a/b", "a/b/c", "a/b/d", "a/e", "a.txt", "f", "f/g"]


def test_a_name_that_is_not_utf8_breaks_nothing(ann, make, follow):
    make({os.fsdecode(b"caf\xe9"): "hit", "a": "hit", "z\n": "hit"})
    assert [entry["path"] for entry in follow(ann, "list_files", limit=1)] == ["a", "caf\ufffd", "z\n"]
    assert len(follow(ann, "search_files", pattern="hit", limit=1)) == 3
