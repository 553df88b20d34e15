"""Calendars, stored here or on a CalDAV server. Each change names a version, and each notice is an effect."""

from onceward.toolkits.calendar.tools import kit

__all__ = ["kit"]
