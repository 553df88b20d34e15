# ruff: noqa: RUF001
import pytest

from onceward.sandbox import straighten


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("print(‘hi’)", "print('hi')"),
        ("print(“hi”)", 'print("hi")'),
        ("print(’hi’)", "print('hi')"),
        ("print(„hi“)", 'print("hi")'),
        ("print(“it’s”)", 'print("it’s")'),
        ("print(‘it’s’)", "print('it’s')"),
        ("print(“say ‘hi’”)", 'print("say ‘hi’")'),
        ('print("hi”)', 'print("hi")'),
        ('print(“hi")', 'print("hi")'),
        ('print("a “b” c", ‘d’)  # it’s “fine”', "print(\"a “b” c\", 'd')  # it’s “fine”"),
        ("print(f“{d[‘a’]} {{‘b’}}”)", "print(f\"{d['a']} {{‘b’}}\")"),
        ("s = “““a\n‘b’”””", 's = """a\n‘b’"""'),
        ("s = “”", 's = ""'),
        ("print(“# a”)\r\nprint(“\\””)", 'print("# a")\r\nprint("\\"")'),
        ("if x:\n\xa0\xa0y = ‘a\xa0b’", "if x:\n  y = 'a\xa0b'"),
        ("x = ‘a’if y else 1", "x = 'a'if y else 1"),
    ],
)
def test_straightened(typed, meant):
    assert straighten(typed) == meant


@pytest.mark.parametrize(
    "code",
    [
        "print('hi')",
        "print('“hi”')  # ‘fine’",
        "print('hi'",
        "print(‘hi’",
        "‘a’\0",
        "‘\ud800’",
        "‘a’ + " + "-" * 100_000 + "1",
        "‘a’" + ".b" * 90_000,
        "‘a’ + " + "(" * 100_000,
        "‘a’" + " " * 1_000_000,
    ],
    ids=lambda code: ascii(code[:20]),
)
def test_left_alone(code):
    assert straighten(code) is None
