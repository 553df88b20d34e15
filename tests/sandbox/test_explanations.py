"""Each mistake is really run, so that the patterns follow the guest's own messages."""

import re

import pytest

from onceward.sandbox import explain
from onceward.sandbox.explanations import EXPLANATIONS

MISTAKES = {
    "print(\u201chi\u201d)": "curly quote",
    "x = 1\u00a0+ 1": "cannot read",
    "if x = 1: pass": "write `==`",
    "f() += 1": "could not read",
    "for 1 in []: pass": "must be a name",
    "if True": "expected a colon",
    "print('hi)": "never ends",
    "print(1": "`(` is opened",
    "print(1))": "`)` closes a bracket",
    "print([1)": "`[` is closed with `)`",
    "print 'hi'": "round brackets",
    "print(hello world)": "side by side",
    "return 1": "only inside a function",
    "continue": "`continue` works only inside a loop",
    "y = 2x": "`2 * x`",
    "pass\nif True:\npass": "must be indented",
    " x = 1": "extra spaces",
    "if True:\n    x = 1\n  y = 2": "line up",
    "if True:\n\tx = 1\n        y = 2": "tabs and spaces",
    "print(totl)": "the name `totl`",
    "x = true": "start with a capital",
    "math.pi": "`import math`",
    "def f(): x += 1\n(f)()": "`x` is used before",
    "'a' + 1": "text and a number",
    "1 + 'a'": "text and a number",
    "[1] + 2": "`append()`",
    "'a' + [1]": "`str` and `list`",
    "'5' - 1": "arithmetic",
    "'5' * '2'": "arithmetic",
    "'5' % 2": "arithmetic",
    "[1] / 2": "`/` does not work between `list` and `int`",
    "'5' > 1": "compares text with a number",
    "[1] < 2": "`<` cannot compare `list` and `int`",
    "[].sort() + 1": "`None`",
    "'a' + print()": "`None`",
    "[].sort()[0]": "`None`",
    "[].sort().pop()": "before `.pop` is `None`",
    "x = 2; x(3)": "of type `int`",
    "print['a']": "not square ones",
    "x = 2; x[0]": "Square brackets",
    "for n in 5: pass": "`range()`",
    "for n in 5.0: pass": "of type `float`",
    "s = 'a'; s[0] = 'b'": "`str` cannot be changed",
    "x = [1]; x[2 / 2]": "whole number",
    "range('3')": "of type `str`",
    "def f(a, b): pass\nf(1)": "no value for 'b'",
    "def f(a): pass\nf(1, 2)": "wrong number of values",
    "class Dog:\n  def bark(): pass\nDog().bark()": "needs `self`",
    "len(5)": "`len()` counts",
    "{[1]: 2}": "dictionary key",
    "abs('a')": "wrong type",
    "int('abc')": "it got 'abc'",
    "int('2.5')": "decimal point",
    "float('')": "it got ''",
    "a, b = 1, 2, 3": "number of names",
    "[].index(1)": "not there",
    "f = open('a', 'w'); f.close(); f.write('')": "closed already",
    "import math; math.sqrt(-1)": "right type",
    "[1][1]": "start at 0",
    "[].pop()": "is empty",
    "set().pop()": "is empty",
    "{}['empty']": "The key 'empty' is not there",
    "{}['{0}']": "The key '{0}'",
    "'a'.push()": "`str` has nothing called `push`",
    "import math; math.squirt": "`math` has nothing called `squirt`",
    "1 % 0": "divides by zero",
    "input()": "none was left",
    "(f := lambda: f())()": "calls itself",
    "import numpy": "no module `numpy`",
    "from math import squirt": "`math` has nothing called `squirt`",
    "open('a.txt')": "no file 'a.txt'",
    "assert 1 == 2": "`assert`",
    "next(iter([]))": "`next()`",
    "d = {1: 1}\nfor k in d: d[2] = 2": "Loop over a copy",
    "import threading; threading.Thread().start()": "no threads",
    "class KeyError(Exception): pass\nraise KeyError(1)": "raised `KeyError`, and nothing caught it",
}


@pytest.mark.parametrize(("code", "words"), MISTAKES.items())
def test_mistakes(sandbox, code, words):
    line = 1 if code.endswith("(f)()") else code.count("\n") + 1
    explanation = explain(sandbox.run(code))
    assert explanation.startswith(f"Line {line}: ")
    assert words in explanation


def test_every_pattern_meets_a_real_error(sandbox):
    unmet = {(kind, pattern) for kind, cases in EXPLANATIONS.items() for pattern, _ in cases}
    for error in (sandbox.run(code).error for code in [*MISTAKES, "import os; os.abort()"]):
        unmet.discard(next((error.kind, p) for p, _ in EXPLANATIONS[error.kind] if re.search(p, error.message)))
    assert not unmet


def test_limits_and_clean_runs(sandbox):
    run = sandbox.run("while True: pass", seconds=0.1)
    assert explain(run).startswith(f"{run.message} Look for a loop")
    assert explain(sandbox.run("print(1)")) is None
    assert explain(sandbox.run("exit(2)")) is None


def test_a_function_that_the_check_needs_is_missing(sandbox):
    assert "`add`, but your program does not define it" in explain(sandbox.run("", then="add(1, 2)"))
