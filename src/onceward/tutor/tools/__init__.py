"""The ten tools. Importing each module adds its tools to the toolkit."""

from onceward.tutor.learners import kit
from onceward.tutor.tools import account, lesson, practice

__all__ = ["account", "kit", "lesson", "practice"]
