import pytest

NOTES = """# Monday
- [x] TODO: already done
- [ ] Buy milk
Talked about my todo list, TODOs and TODO.md.

## Tomorrow
- Call the bank
- [ ] TODO: Book the room
- [x] Done early
### Morning
1. Run
---
Water the plants

## Ideas
- Not a task
x = 1  # TODO(ann): rename x
"""
FOUND = [(3, "Buy milk"), (7, "Call the bank"), (8, "Book the room"), (11, "Run"), (13, "Water the plants")]
FOUND += [(17, "rename x")]


def todos(call, text):
    return [(todo["line"], todo["text"]) for todo in call("extract_todos", text=text)["todos"]]


@pytest.mark.parametrize(
    "text", [NOTES, "\ufeff" + NOTES.replace("\n", "\r\n"), NOTES.replace("Tomorrow", "TOMORROW:")]
)
def test_each_todo_comes_once_with_its_line(ann, text):
    assert todos(ann, text) == FOUND


def test_text_from_read_file_keeps_the_files_line_numbers(ann, make):
    make({"notes.md": NOTES})
    assert todos(ann, ann("read_file", path="notes.md", start_line=5)["content"]) == FOUND[1:]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("todo: lower case", ["lower case"]),
        ("**TODO:** bold", ["bold"]),
        ("<!-- TODO - in a comment -->", ["in a comment"]),
        ("Send the invoice (TODO)", ["Send the invoice (TODO)"]),
        ("  * [ ] nested", ["nested"]),
        ("- [ ] Clear the TODO list", ["Clear the TODO list"]),
        ("- [ ]\n## TODO\n[link](x)\n[] + a", []),
        ("## Tomorrow\n```sh\n# a comment\n```\n- still planned", ["still planned"]),
        ("## Tomorrowland\n- a film", []),
        ("", []),
    ],
)
def test_spellings(ann, text, expected):
    assert [text for _, text in todos(ann, text)] == expected


def test_too_many_for_one_result_says_where_to_go_on(serve):
    result = serve(limits={"output_bytes": 2000})("extract_todos", text="- [ ] a task\n" * 500)
    assert f"from line {len(result['todos']) + 1} on" in result["note"]


@pytest.mark.parametrize("piece", [" ", "TODO(", "todo(", "#", "- ", "> "])
def test_a_long_line_does_not_hang(ann, piece):
    assert ann("extract_todos", text=piece * 150_000)["outcome"] == "completed"
