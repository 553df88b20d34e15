"""Messages to channels that the operator names. A model chooses a channel, and never an address."""

from onceward.toolkits.messages.tools import kit

__all__ = ["kit"]
