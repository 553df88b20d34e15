"""The ten tools. Importing each module adds its tools to the toolkit."""

from onceward.tutor.learners import kit
from onceward.tutor.tools import account, lesson, practice

# isort: split
from onceward.tutor.billing import tool as upgrade

__all__ = ["account", "kit", "lesson", "practice", "upgrade"]
