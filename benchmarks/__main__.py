"""Runs every benchmark, or those whose names (such as `tasks.listing`) contain an argument."""

import importlib
import pkgutil
import sys

import benchmarks

print("| measure | medians | ratio | target |\n|---|---|---|---|")
for module in pkgutil.iter_modules(benchmarks.__path__):
    if module.name != "__main__":
        for benchmark in getattr(importlib.import_module(f"benchmarks.{module.name}"), "BENCHMARKS", ()):
            if any(word in f"{module.name}.{benchmark.__name__}" for word in sys.argv[1:] or [""]):
                benchmark()
