"""Ordinary programs behave as they do on a desktop."""

import subprocess
import sys

import pytest

from onceward.sandbox import Error, Run

PROGRAMS = {
    "input": "name = input('Name? ')\nprint(name, int(input()) + 1)",
    "all of stdin": "import sys\nprint(sys.stdin.read().split())",
    "text": "print('é', '\\N{SNAKE}', 'ß'.upper(), 0.1 + 0.2, 2 ** 100, f'{1234.5:,.2f}', end='')",
    "long output": "print('x' * 50_000)",
    "classes": "class A:\n  @property\n  def n(self): return 1\nclass B(A):\n  def m(self): return super().n\n"
    "print(B().m(), B, __name__)",
    "generators": "def g():\n  yield from range(3)\nprint(list(g()), sum(x for x in g()))",
    "dataclasses": "from dataclasses import dataclass\n@dataclass(order=True)\nclass P:\n  x: int\n"
    "print(P(1), P(1) < P(2))",
    "files": "with open('a.txt', 'w') as f: f.write('é\\n')\nimport pathlib\nprint(pathlib.Path('a.txt').read_text())",
    "folders": "import os, shutil\nos.makedirs('a/b')\nos.makedirs('a/b', exist_ok=True)\nshutil.rmtree('a')\n"
    "print(os.path.exists('a'))",
    "missing file": "import errno\ntry: open('no.txt')\n"
    "except FileNotFoundError as e: print(e, e.errno == errno.ENOENT)",
    "existing folder": "import os\nos.mkdir('a')\ntry: os.mkdir('a')\nexcept FileExistsError as e: print(e)",
    "temporary file": "import tempfile\nwith tempfile.NamedTemporaryFile('w+') as f:\n  print(f.write('abc'))",
    "recursion": "def f(n): return f(n + 1)\ntry: f(0)\nexcept RecursionError: print('deep')",
    "cached recursion": "import functools\n@functools.cache\ndef f(n): return n and n + f(n - 1)\nprint(f(300))",
    "seeded random": "import random\nrandom.seed(1)\nprint(random.random(), random.randint(1, 6))",
    "library": "import json, re, decimal, datetime as d, statistics as s, collections as c\n"
    "print(json.loads('[1]'), re.sub('a+', 'b', 'caat'), decimal.Decimal('0.1') * 3, s.mean([1, 2]),\n"
    "      c.Counter('aab'), d.datetime.strptime('2020-02-29', '%Y-%m-%d').strftime('%A'))",
    "rarer library": "import html, urllib.parse, sqlite3, uuid\nprint(html.escape('<'), urllib.parse.quote('a b'), "
    "sqlite3.connect(':memory:').execute('select 1').fetchall(), 'é'.encode('cp437'), len(str(uuid.uuid4())))",
    "asyncio": "import asyncio\nasync def main():\n  return await asyncio.gather(asyncio.sleep(0.01, 1))\n"
    "print(asyncio.run(main()))",
    "atexit": "import atexit\natexit.register(print, 'bye')\nprint('hi')",
    "exit": "print('a', end='')\nexit(3)",
    "exit with words": "import sys\nsys.exit('no')",
    "BOM and CRLF": "\ufeffs = '''a\r\nb'''\r\nprint(repr(s))\r\n",
    "a comment about Oslo": "# data from oslo\nprint(1)",
    "empty": "",
}


@pytest.mark.parametrize("code", PROGRAMS.values(), ids=PROGRAMS)
def test_same_as_cpython(sandbox, code, tmp_path):
    (tmp_path / "main.py").write_bytes(code.encode())
    command = [sys.executable, "-I", "-X", "utf8", "main.py"]
    real = subprocess.run(command, cwd=tmp_path, input="Zoë\n41\n", capture_output=True, encoding="utf-8")
    assert "Traceback" not in real.stderr
    assert sandbox.run(code, stdin="Zoë\r\n41\r\n") == Run(real.stdout, real.stderr, real.returncode)


def test_the_traceback_is_the_programs_own(sandbox):
    run = sandbox.run("def read():\n    return open('no.txt')\nprint('before')\nread()", given="a = 1\nb = 2")
    message = "[Errno 2] No such file or directory: 'no.txt'"
    assert (run.stdout, run.exit_code, run.error) == ("before\n", 1, Error("FileNotFoundError", message, 2))
    assert [line.strip() for line in run.stderr.splitlines() if "^" not in line] == [
        "Traceback (most recent call last):",
        'File "main.py", line 4, in <module>',
        "read()",
        'File "main.py", line 2, in read',
        "return open('no.txt')",
        f"FileNotFoundError: {message}",
    ]


def test_chained_errors_show_none_of_our_frames(sandbox):
    run = sandbox.run("class KeyError(Exception): pass\ntry: open('no')\nexcept OSError: raise KeyError('mine')")
    assert run.error == Error("KeyError", "mine", 3, is_builtin=False)
    assert run.stderr.count("File ") == run.stderr.count('File "main.py"') == 2


def test_an_error_in_the_library_names_the_programs_line(sandbox):
    run = sandbox.run("import random\nrandom.choice([])")
    assert run.error.line == 2
    assert "raise IndexError" in run.stderr


def test_endless_mutual_recursion_is_an_error_and_not_too_much_output(sandbox):
    run = sandbox.run("def ping(number): return pong(number)\ndef pong(number): return ping(number)\nping(1)")
    assert (run.error.kind, run.limit) == ("RecursionError", None)


def test_unittest_main(sandbox):
    code = "import unittest\nclass T(unittest.TestCase):\n  def test_a(self): self.assertEqual(1, {})\nunittest.main()"
    passed, failed = sandbox.run(code.format(1)), sandbox.run(code.format(2))
    assert (passed.exit_code, failed.exit_code) == (0, 1)
    assert "Ran 1 test" in passed.stderr
    assert "AssertionError: 1 != 2" in failed.stderr


def test_files_can_be_read_and_imported(sandbox):
    files = {"data/a.txt": "é", "app.py": "x = 1", "calendar.py": "x = 2"}
    run = sandbox.run("import app, calendar\nprint(open('data/a.txt').read(), app.x, calendar.x)", files=files)
    assert run == Run("é 1 2\n")


def test_quiet_prompts(sandbox):
    assert sandbox.run("print(input('Name? '))", stdin="Ann", quiet_prompts=True) == Run("Ann\n")
