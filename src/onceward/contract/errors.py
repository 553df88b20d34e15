"""Errors for the people who write and run tools. What a caller is told is in `outcomes`."""


class SetupError(Exception):
    """Onceward cannot start as asked. The message says what to change."""


class ContractError(SetupError):
    """A toolkit or tool is defined in a way that cannot be served."""
