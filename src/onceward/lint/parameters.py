"""Advice on parameters."""

import re
from collections.abc import Iterator

from onceward.lint.prose import JOB_OF, listed_values, quoted, says, words
from onceward.lint.tool import Field, Problem, Tool

PAGING = (
    r"(?:^|_)(?:limit|cursor|offset)$|^max_|^(?:per_)?page(?:_size|_token|_number)?$"
    r"|^(?:count|size|top|top_[kn]|[kn]|first|last|take|num_\w+|(?:next|continuation)_\w*token)$"
)
_PLAIN_PAGING = (
    r"^(?:(?:start_|next_)?cursor|limit|offset|page|per_page|page_size|page_token|max_(?:results|items|lines))$"
)
_WITH_UNIT = r"_(?:ms|seconds|minutes|hours|days|bytes|cents)$"
_FREE_TEXT = r"^(?:new_)?(?:text|content|title|message|body|subject|description|comment|notes?)$"

_SWITCHES = {"action", "operation", "op", "command", "method"}
_HTTP_METHODS = {"get", "post", "put", "patch", "delete", "head", "options", "trace", "connect"}

_CALLER = (
    r"^(?:actor|caller|requester|requestor|(?:acting|current|calling|requesting|authenticated|as)_user|on_behalf_of)"
    r"(?:_(?:id|name|email|role))?$"
)
_CREDENTIAL = r"^(?:api_?key|(?:access|auth|bearer|api)_token)$"
_PERSON = r"^(?:(?:user|account|customer|tenant|org|organization)(?:_?(?:id|name|email|role))?|email|role)$"
_IS_THE_CALLER = (
    r"^(?:the )?(?:\w+ ){0,3}(?:of the )?(?:current|calling|authenticated|logged[- ]in|signed[- ]in|requesting) "
    r"(?:user|customer|tenant)|^(?:the )?caller's\b|^your (?:own )?(?:user|account|customer|tenant|role|email|id)"
    r"|\b(?:making|performing) (?:the|this) (?:request|call|action)|\bof the caller\b"
)

_TIME_NAME = r"(?:^|_)(?:time|datetime|timestamp)$|_at$"
_TIME_OF_DAY = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d|yyyy-mm-dd.?hh|\bdate(?: and |[ /-])?time\b|\btimestamp\b"
_NO_MOMENT = r"\b(?:duration|how long|seconds|minutes|milliseconds|name of|relative|ago|unix|epoch|video|audio)\b"
_ZONE = r"zone|\b(?:utc|gmt|tz|offset|local time|rfc ?3339)\b|(?:\d|ss)(?:z\b|[+-](?:\d\d|hh):(?:\d\d|mm))"


def undescribed_parameter(tool: Tool) -> Iterator[Problem]:
    described_inside = {re.split(r"[.\[]", field.path)[0] for field in tool.fields if field.description}
    # In an Args section, or quoted in a sentence.
    explained = set(re.findall(r"""(?m)(?:^[ \t*-]*|:param |[`'"])(\w+)(?:[`'":]| \(| - )""", tool.description))
    bare = [
        field.name
        for field in tool.parameters
        if not (field.description or field.name in described_inside or field.name in explained or _is_plain(field))
    ]
    if bare:
        yield Problem(
            f"No description for {quoted(bare)}.", "Say what to send: its form or unit, and where the value comes from."
        )


def _is_plain(field: Field) -> bool:
    """Whether its name and schema leave nothing to say."""
    return bool(
        field.choices
        or field.keyword("format")
        or any(item.keys() & {"description", "enum"} for item in field.items)
        or says(_PLAIN_PAGING, field.key)
        or says(_WITH_UNIT, field.key)
        or (field.types == {"string"} and says(_FREE_TEXT, field.key))
    )


def choice_not_enum(tool: Tool) -> Iterator[Problem]:
    for field in tool.fields:
        is_open = not any(each.keys() & {"enum", "const", "pattern"} for each in field.variants)
        takes_one = field.types == {"string"} and not says(r"\b(?:comma|separated|prefix)", field.description)
        if is_open and takes_one and (values := listed_values(field.description)):
            yield Problem(
                f"{quoted([field.path])} is one of {quoted(values)}, but its schema takes any text.",
                "List the values in `enum` (in Python, `Literal`).",
            )


def action_switch(tool: Tool) -> Iterator[Problem]:
    names = {field.name for field in tool.parameters}
    for field in tool.parameters:
        values = [value for value in field.choices or listed_values(field.description) if isinstance(value, str)]
        jobs = [JOB_OF[verb] for value in values for verb in words(value)[:1] if verb in JOB_OF]
        is_http = field.key == "method" and {value.lower() for value in values} <= _HTTP_METHODS
        is_switch = field.key in _SWITCHES or (field.key == "mode" and len(set(jobs)) > 2)
        mixes_jobs = is_switch and len(values) > 2 and len(jobs) > 1 and not is_http
        picks_a_parameter = bool(jobs) and field.required and len(names.intersection(values)) > 2
        if mixes_jobs or picks_a_parameter:
            yield Problem(
                f"{quoted([field.name])} switches among {len(values)} jobs: {quoted(values)}.",
                "Make a tool of each, so that each has its own required parameters and can be allowed on its own.",
            )


def caller_identity(tool: Tool) -> Iterator[Problem]:
    for field in tool.parameters:
        if says(r"\bfilter|^only\b|\bdefaults? to\b|\bomit|\bnot (?:provided|given|specified)", field.description):
            continue
        # A tool about actors or keys takes one as its subject.
        is_subject = any(word.removesuffix("s") in field.words for word in tool.words if word not in ("user", "api"))
        by_name = not is_subject and (says(_CALLER, field.key) or says(_CREDENTIAL, field.key))
        if by_name or (says(_PERSON, field.key) and says(_IS_THE_CALLER, field.description)):
            yield Problem(
                f"{quoted([field.name])} lets the model say who is calling.",
                "Drop it, and take the caller from the connection (in a toolkit, `call.actor`).",
            )


def time_without_zone(tool: Tool) -> Iterator[Problem]:
    if says(_ZONE, tool.description) or any(says(r"zone|(?:^|_)(?:tz|utc)(?:_|$)", each.key) for each in tool.fields):
        return
    if vague := [field.path for field in tool.fields if _is_a_time(field) and not says(_ZONE, field.description)]:
        yield Problem(
            f"Nothing says which time zone applies to {quoted(vague)}.",
            'Require an offset with "format": "date-time" (in Python, `AwareDatetime`), or name the zone.',
        )


def _is_a_time(field: Field) -> bool:
    # The formats date-time and time require an offset.
    if (
        field.types != {"string"}
        or field.choices
        or field.keyword("format") in ("date-time", "time", "date", "duration")
    ):
        return False
    is_named = says(_TIME_NAME, field.key) and not says(r"^\D*yyyy-mm-dd(?!.?hh)", field.description)
    is_described = says(_TIME_OF_DAY, field.description) and says(r"\d\d:\d\d|hh:mm|iso[ -]?8601", field.description)
    return (is_named or is_described) and not says(_NO_MOMENT, field.description)
