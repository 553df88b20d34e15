from dataclasses import astuple


def steps(run):
    return [astuple(step) for step in run.trace]


def test_each_step_shows_the_state_after_its_line(sandbox):
    code = "import math\ndef double(n):\n    print('in')\n    return n * 2\nx = double(1); print(x)\nx += 1"
    run = sandbox.run(code, trace=True)
    assert steps(run) == [
        (1, "<module>", {}, ""),
        (2, "<module>", {}, ""),
        (3, "double", {"n": "1"}, "in\n"),
        (4, "double", {"n": "1"}, ""),
        (5, "<module>", {"x": "2"}, "2\n"),
        (6, "<module>", {"x": "3"}, ""),
    ]
    assert (run.stdout, run.trace_cut) == ("in\n2\n", False)
    assert sandbox.run(code).trace == []


def test_a_long_statement_is_one_step_and_a_loop_is_many(sandbox):
    run = sandbox.run("xs = [\n  n for n in range(1, 3)\n]\nfor x in xs:\n  print(x)", trace=True)
    assert [(step.line, step.printed) for step in run.trace] == [
        (1, ""),
        (4, ""),
        (5, "1\n"),
        (4, ""),
        (5, "2\n"),
        (4, ""),
    ]


def test_generators_prompts_and_errors(sandbox):
    run = sandbox.run(
        "def g():\n  yield 1\nn = next(g())\nname = input('Name? ')\n1 / 0\nn = 2", stdin="Ann", trace=True
    )
    assert [step.line for step in run.trace] == [1, 2, 3, 4, 5]
    assert steps(run)[3] == (4, "<module>", {"n": "1", "name": "'Ann'"}, "Name? ")
    assert run.stderr.count("File ") == 1


def test_a_trace_is_cut_but_the_program_goes_on(sandbox):
    run = sandbox.run("for n in range(1000):\n  pass\nprint(n)", trace=True)
    assert (len(run.trace), run.trace_cut, run.stdout) == (200, True, "999\n")
    assert not sandbox.run("pass\n" * 200, trace=True).trace_cut


def test_a_trace_outlives_a_limit(sandbox):
    run = sandbox.run("n = 1\nimport time\ntime.sleep(600)", trace=True, seconds=1)
    assert (run.limit, [step.line for step in run.trace]) == ("time", [1, 2])


def test_endless_recursion_is_still_the_programs_error(sandbox):
    run = sandbox.run("def f(n):\n  return f(n + 1)\nf(0)", trace=True)
    assert (run.error.kind, run.error.line) == ("RecursionError", 2)
    assert "onceward" not in run.stderr


def test_variables_are_shown_without_running_the_programs_code(sandbox):
    code = """
import collections, enum
class Dog:
    def __init__(self): self.name = 'Rex'
    def __repr__(self):
        print('called')
        while True: pass
dog, dogs, big, huge = Dog(), {1: (Dog(),)}, list(range(10 ** 5)), 10 ** 5000
point, counts, empty = collections.namedtuple('P', 'x')(1), collections.Counter('a'), set()
red = enum.Enum('Color', 'RED').RED
"""
    run = sandbox.run(code, trace=True)
    shown = run.trace[-1].variables
    assert (run.stdout, run.exit_code) == ("", 0)
    assert len(shown.pop("big")) <= 80
    assert shown == {
        "dog": "Dog(name='Rex')",
        "dogs": "{1: (Dog(name='Rex'),)}",
        "huge": "<int object>",
        "point": "P(x=1)",
        "counts": "Counter({'a': 1})",
        "empty": "set()",
        "red": "Color.RED",
    }
