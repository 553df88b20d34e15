"""Lists, reads, searches and changes the text files of one folder."""

from onceward.toolkits.files.tools import kit

__all__ = ["kit"]
