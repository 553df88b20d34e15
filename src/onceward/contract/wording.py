"""Small pieces of the messages that callers read."""

from collections.abc import Iterable


def shorten(text: str, length: int = 80) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def nearest(name: str, names: Iterable[str], likeness: float = 0.0) -> str | None:
    """The one of `names` that is most like `name`, if any is at least `likeness` (0 to 1) alike."""
    from difflib import get_close_matches

    folded = {candidate.casefold(): candidate for candidate in names}
    matches = get_close_matches(name[:100].casefold(), folded, n=1, cutoff=likeness)
    return folded[matches[0]] if matches else None


def did_you_mean(name: str, names: Iterable[str], likeness: float = 0.5) -> str:
    match = nearest(name, names, likeness)
    return f" Did you mean '{match}'?" if match else ""


def inert(text: str) -> str:
    """The text with every character spelt out that could steer a terminal, or hide or reorder what is around it."""
    return "".join(char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1] for char in text)
