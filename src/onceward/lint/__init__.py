"""Finds what a provider would refuse in a list of tool definitions, and what would make a model misuse them."""

from onceward.lint.definitions import Definition, definitions_in, read_definitions
from onceward.lint.report import RULES, Finding, Report, lint

__all__ = ["RULES", "Definition", "Finding", "Report", "definitions_in", "lint", "read_definitions"]
