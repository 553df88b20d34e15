"""Compares what a learner typed with what a program printed, or with a value that it held."""

import ast
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d\u2212", "''\"\"-")
_OPENING = re.compile(
    r"(?:(?:i (?:think|predict|guess|believe|expect|say|got|saw|see)(?: that)?|so|well|ok),? )*"
    r"(?:(?:(?:it|this|that|python|the (?:program|code))(?:'ll| will| would| should)? )?"
    r"(?:prints?|printed|outputs?|shows?|displays?|gives?|says?)(?: out)?"
    r"|(?:the |my )?(?:output|answer|result|prediction|value)(?: is| was| will be| would be|(?=:))"
    r"|it(?:'s| is| was| will be|'ll be| would be))?(?::\s*|\s+|(?<= ))",
    re.IGNORECASE,
)
_BETWEEN_LINES = re.compile(r"\s*(?:,?\s*\b(?:and then|then|and)\b|\\n|[,;/|])\s*")
_HEDGE = re.compile(r"\b(?:or|not|no|never|neither|either|maybe|perhaps|except|but|unless)\b|n't\b", re.IGNORECASE)
_ASKS_FOR_HELP = re.compile(
    r"\?*|(?:a )?hint(?: please)?|help|idk|dunno|no idea|(?:i(?:'m| am) )?not sure|(?:i )?do(?:n'?t| not) know",
    re.IGNORECASE,
)
_GIVES_UP = re.compile(r"skip|pass|(?:i )?give up", re.IGNORECASE)
_AN_ERROR = re.compile(
    r"(?:(?:it|this|python|there) )?(?:will |would )?"
    r"(?:(?:raise|throw|give|cause|get|be|is|stop|crash)e?s? (?:with )?)?"
    r"(?:an? )?(?:(\w+?) ?)??(?:error|exception)(?::.*)?|(?:it )?(?:will |would )?(?:crash|fail)e?s?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Verdict:
    """
    Attributes:
        remark: For the learner: how the answer differs, or what to make clear.
        known: Which of the known wrong answers it is.
    """

    kind: Literal["right", "wrong", "unclear", "wants_hint"]
    remark: str = ""
    known: int | None = None


def tidy(text: str) -> str:
    """Without the differences that nobody can see: line endings, and spaces at the ends of lines."""
    lines = unicodedata.normalize("NFC", text).replace("\u00a0", " ").translate(_PLAIN_QUOTES).splitlines()
    return "\n".join(line.rstrip() for line in lines).strip()


def plea(response: str) -> Verdict | None:
    """The verdict on a response that asks for help or gives up."""
    words = tidy(response).rstrip(".!")
    if _GIVES_UP.fullmatch(words):
        return Verdict("wrong", "Skipped.")
    return Verdict("wants_hint") if _ASKS_FOR_HELP.fullmatch(words.rstrip("?")) else None


def grade_prediction(response: str, output: str, raises: str | None = None, wrong: Sequence[str] = ()) -> Verdict:
    """`wrong` holds known wrong answers, of which "error" stands for any error."""
    expected, readings = tidy(output), list(_readings(response))
    known = [tidy(answer) for answer in wrong]
    for reading in readings:
        if reading == expected and not raises:
            return Verdict("right")
        if reading in known:
            return Verdict("wrong", known=known.index(reading))
    for reading in readings:
        if not raises and _same_lines(reading, expected):
            return Verdict("right")
        for index, answer in enumerate(known):
            if _same_lines(reading, answer):
                return Verdict("wrong", known=index)
    said = readings[-1]
    if not _HEDGE.search(said.partition(":")[0]) and (error := _AN_ERROR.fullmatch(said)):
        if raises:
            is_right = not error[1] or f"{error[1]}error".lower() == raises.lower()
            return Verdict("right") if is_right else Verdict("wrong", "It does stop with an error, but another kind.")
        return Verdict("wrong", known=next((i for i, answer in enumerate(known) if _AN_ERROR.fullmatch(answer)), None))
    return plea(response) or _near_miss(readings, expected) or _unclear(said, expected) or Verdict("wrong")


def grade_value(response: str, variable: str, value: str) -> Verdict:
    """`value` is as Python shows it. Text is right with its quotes or without."""
    named = re.compile(
        rf"(?:the value of )?`?{re.escape(variable)}`?\s*(?:==?|:|\b(?:is|was|holds|equals)\b(?: now)?)\s*",
        re.IGNORECASE,
    )
    with suppress(ValueError, SyntaxError):
        if isinstance(text := ast.literal_eval(value), str):
            spellings = {tidy(text), value, f'"{text}"'} - {""}
            if any(spellings & {reading, named.sub("", reading, count=1)} for reading in _readings(response)):
                return Verdict("right")
            value = text or value
    return grade_prediction(named.sub("", tidy(response), count=1), value)


def _readings(response: str) -> Iterator[str]:
    """The response as typed, and then with more and more of its wrapping taken off."""
    text = tidy(response)
    yield text
    has_opening = False
    if (opening := _OPENING.match(text)) and opening.end() < len(text):
        text, has_opening = text[opening.end() :].strip(), True
        yield text
    if fenced := re.fullmatch(r"```(?:\w*\n)?(.*?)```\.?|`([^`]*)`\.?", text, re.DOTALL):
        yield (text := (fenced[1] or fenced[2] or "").strip())
    elif "`" in text:
        yield (text := text.replace("`", ""))
    if text.endswith((".", "?")):
        yield (text := text[:-1].rstrip())
    # In a sentence, quotes only mark where the output starts and ends.
    if has_opening and _is_quoted(text):
        yield text[1:-1]


def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] and text[0] in "'\""


def _same_lines(reading: str, expected: str) -> bool:
    """Also when several lines are given as "1, 2, then 3", or a list is spaced or quoted another way."""
    wanted = expected.split("\n")
    given = reading.split("\n")
    if len(wanted) > 1 and len(given) == 1:
        if re.fullmatch(_BETWEEN_LINES.pattern.join(map(re.escape, wanted)), reading):
            return True
        given = re.split(r"\s*(?:,?\s*\b(?:and then|then)\b|\\n)\s*", reading)
    return len(given) == len(wanted) and all(a == b or _as_shown(a) == b for a, b in zip(given, wanted, strict=True))


def _as_shown(line: str) -> str | None:
    if len(line) < 500 and line[:1] in "[({" and line[-1:] in "])}":
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(value := ast.literal_eval(line), list | tuple | dict):
                return repr(value)
    return None


def _near_miss(readings: list[str], expected: str) -> Verdict | None:
    def without_points(text: str) -> str:
        return re.sub(r"(?<=\d)\.0+\b", "", text)

    for reading in readings if expected else ():
        if reading.lower() == expected.lower():
            return Verdict("wrong", "Nearly: only the capital letters differ, and to Python they matter.")
        if without_points(reading) == without_points(expected):
            return Verdict("wrong", "Nearly: a float is shown with a decimal point, such as 2.0, and an int is not.")
        if "\n" in expected and reading == expected.replace("\n", " "):
            return Verdict(
                "unclear", 'Is that one line or several? Give each its own line, or put "then" between them.'
            )
        if reading.split() == expected.split() and reading.count("\n") != expected.count("\n"):
            return Verdict("wrong", "Nearly: the lines break in other places.")
        if "".join(reading.split()) == "".join(expected.split()):
            return Verdict("wrong", "Nearly: only the spaces differ.")
    return None


def _unclear(said: str, expected: str) -> Verdict | None:
    if _is_quoted(said):
        return Verdict("unclear", "Are the quotes part of your answer? Type exactly what appears, and nothing else.")
    own_words = set(re.findall(r"[a-z']{2,}", said.lower())) - set(re.findall(r"[a-z']{2,}", expected.lower()))
    # A program may print "not found" itself; only a hedge among other words or values is the learner's.
    hedges = [word for word in _HEDGE.findall(said) if word.lower() not in expected.lower().split()]
    is_hedged = hedges and (len(said.split()) > len(expected.split()) + 1 or not re.search("[A-Za-z]", expected))
    spare_words = 2 + len(expected.split()) if re.search("[A-Za-z]", expected) else 1
    if is_hedged or len(own_words) > spare_words:
        return Verdict("unclear", "I cannot tell what your answer is. Give one answer, exactly as it would appear.")
    return None
