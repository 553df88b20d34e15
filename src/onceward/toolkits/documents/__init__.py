"""Text documents with all their versions, in folders that can be shared."""

from onceward.toolkits.documents import document_tools, folder_tools  # noqa: F401
from onceward.toolkits.documents.tables import kit

__all__ = ["kit"]
