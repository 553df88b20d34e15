"""The reasons to choose among, and which one a learner chose."""

import random
import re

from onceward.tutor.course.model import Investigation
from onceward.tutor.grading.answers import tidy

LETTERS = "ABCD"
_LETTER = re.compile(
    r"(?:(?:i think|i choose|i pick|i'd say|i say|it's|it is|the answer is|answer|option|choice|reason)[:,]? )*"
    r"[(\[*]*([a-d1-4])[)\]*]*(?:\s*$|[.,:;!)-](?:\s|$)|(?<=\))\s|\s+(?:because|since|-))",
    re.IGNORECASE,
)
_ANOTHER_LETTER = re.compile(r"[\s,]*(?:or|and|maybe|not)?[\s,]*(?:maybe )?\(?[a-d1-4]\)?\W*$", re.IGNORECASE)


def reasons(investigation: Investigation, seed: str) -> list[str]:
    """In an order of this learner's own, so that the place of the right one says nothing."""
    shuffled = [investigation.right, *(wrong.reason for wrong in investigation.wrong)]
    random.Random(seed).shuffle(shuffled)
    return shuffled


def chosen(response: str, choices: list[str]) -> str | None:
    text = tidy(response)
    for choice in choices:
        if text.rstrip(".").casefold() == tidy(choice).rstrip(".").casefold():
            return choice
    found = _LETTER.match(text)
    if not found or _ANOTHER_LETTER.match(text, found.end()):
        return None
    index = int(found[1]) - 1 if found[1].isdigit() else LETTERS.index(found[1].upper())
    return choices[index] if index < len(choices) else None
