import random
import subprocess
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onceward.toolkits.files.diffs import unified_diff
from tests.support.programs import program


def test_git_applies_the_diff(tmp_path):
    text = st.text("ab\n\n\x0c", max_size=60)

    @settings(max_examples=150)
    @given(text, text, text, text)
    def check(start, old, new, end):
        if old != new:
            (tmp_path / "f").write_text(start + old + end)
            patch = unified_diff("f", start + old + end, start + new + end) + "\n"
            subprocess.run([program("git"), "apply"], input=patch.encode(), cwd=tmp_path, check=True)
            assert (tmp_path / "f").read_text() == start + new + end

    check()


@pytest.mark.parametrize("kinds", [2, 250, 40_000])
def test_a_hard_diff_ends_and_shows_all_that_is_added(kinds):
    choose = random.Random(1).randrange
    old, new = ("".join(f"{choose(kinds)}\n" for _ in range(40_000)) for _ in range(2))
    shown = unified_diff("f", old, new.replace("\n", "\nadded\n", 5000)).split("\n")
    assert shown.count("+added") == 5000


def test_a_small_change_to_a_huge_line_is_shown_small():
    diff = unified_diff("f", "x" * 10**6 + "old" + "y" * 10**6, "x" * 10**6 + "new" + "y" * 10**6)
    assert "xoldy" in diff and "xnewy" in diff and len(diff) < 5000


def test_a_huge_removal_is_counted_in_little_memory():
    tracemalloc.start()
    try:
        diff = unified_diff("f", "x\n" * 4_000_000, "kept\n")
        assert tracemalloc.get_traced_memory()[1] < 40_000_000
    finally:
        tracemalloc.stop()
    assert diff.endswith("more characters are removed here\n+kept") and len(diff) < 400_000


def test_a_name_cannot_forge_lines():
    assert unified_diff("a\n+b", None, "c\n") == "--- /dev/null\n+++ b/'a\\n+b'\n@@ -0,0 +1,1 @@\n+c"
