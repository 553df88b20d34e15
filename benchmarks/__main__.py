"""Runs every benchmark, or those whose names (such as `tasks.listing`) contain an argument."""

import sys

from benchmarks import calls, console, files, tasks

print("| measure | medians | ratio | target |\n|---|---|---|---|")
for module in (calls, tasks, files, console):
    for benchmark in module.BENCHMARKS:
        name = f"{module.__name__.removeprefix('benchmarks.')}.{benchmark.__name__}"
        if any(word in name for word in sys.argv[1:] or [""]):
            benchmark()
