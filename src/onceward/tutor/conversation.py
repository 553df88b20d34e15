"""A lesson as a conversation, for any front: words come in, and things to show go out. It uses only the ten tools."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from onceward import Result
from onceward.tutor.topics import chapter_about, requested_topic

if TYPE_CHECKING:
    from onceward.tutor.coach import Coach
    from onceward.tutor.course.model import Course

CallTool = Callable[[str, dict[str, Any]], Awaitable[Result]]
_POLL_SECONDS = 0.5
_COMMAND = re.compile(
    r"/?(read|chapter|exercises?|lesson|path|status|upgrade|billing|help|menu)(?: +(\d{1,4}))?[.!]?", re.IGNORECASE
)
_AT_THE_PAYWALL = "Type `upgrade` to see how to get more, or `path` for what is open to you."
_ASKING = (
    r"(?:(explain|tell me|i don.?t (?:get|understand)|(?:why|how|what) (?:is|are|do|does))"
    r"|why|how|what|when|which|can)\b"
)
_HELP = """Answer each question in your own words, or type:

- `hint` or `skip` when you are stuck
- `read` for the chapter's text, and `chapter 2` to go to another
- `exercise` for some code to write (`exercise 3` picks one), and `lesson` to come back
- `status` for how you are doing, `path` for what comes next, `upgrade`, and `billing` for your subscription"""


@dataclass(frozen=True)
class Say:
    """Markdown `text`, a program's `output`, a `trace` of `rows`, a question with `choices`, or a `wait` to show.

    `facts` repeats as data what a front may draw instead: a verdict's `correct`, a trace's `code`, and a test report's
    `passed`, `tests`, `hint` and `solution`.
    """

    kind: Literal["text", "output", "trace", "question", "wait"]
    text: str = ""
    rows: list[dict[str, Any]] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)


@dataclass
class Place:
    """What a front keeps between messages. The learner's progress is in the tutor, and not here."""

    learner_id: str
    chapter: int = 1
    stage: str = "predict"
    exercise_id: str | None = None


class _Refused(Exception):
    def __init__(self, result: Result) -> None:
        self.result = result


class Conversation:
    def __init__(
        self, call_tool: CallTool, place: Place, coach: "Coach | None" = None, course: "Course | None" = None
    ) -> None:
        self._course = course
        self._call_tool = call_tool
        self._coach = coach
        self.place = place

    @property
    def wants_code(self) -> bool:
        return self.place.exercise_id is not None

    @staticmethod
    def is_command(message: str) -> bool:
        return bool(_COMMAND.fullmatch(message.strip()))

    def begin(self, greeting: str = "") -> AsyncIterator[Say]:
        """A first message is never an answer, but it may name a topic."""
        return self._explaining_refusals(self._teach(requested_topic(greeting) or set()))

    def reply(self, message: str) -> AsyncIterator[Say]:
        if command := _COMMAND.fullmatch(message.strip()):
            turn = self._obey(command[1].lower(), int(command[2]) if command[2] else None)
        elif (topic := requested_topic(message)) is not None:
            turn = self._teach(topic)
        elif self._coach and _is_a_question(message):
            turn = self._discuss(self._coach, message)
        else:
            turn = self._try_exercise(message) if self.wants_code else self._answer(message)
        return self._explaining_refusals(turn)

    def run(self, code: str, *, stdin: str = "", trace: bool = False) -> AsyncIterator[Say]:
        """Run code from an editor, with the tests of the exercise that is open, if one is."""
        turn = self._run(code=code, stdin=stdin, trace=trace, exercise_id=self.place.exercise_id)
        return self._explaining_refusals(turn)

    async def _explaining_refusals(self, turn: AsyncIterator[Say]) -> AsyncIterator[Say]:
        try:
            async for say in turn:
                yield say
        except _Refused as refused:
            advice = {"tier_required": _AT_THE_PAYWALL, "quota_exceeded": "Type `upgrade` to see how to get more."}
            yield Say("text", f"{refused.result['error']} {advice.get(refused.result.get('reason', ''), '')}".strip())

    async def _use(self, tool: str, **arguments: Any) -> Result:
        return _unless_refused(await self._call_tool(tool, {"learner_id": self.place.learner_id, **arguments}))

    async def _resume(self) -> AsyncIterator[Say]:
        state = await self._use("get_learner_state")
        self.place.chapter, self.place.stage = state["current_chapter"], state["stage"]
        if self.place.chapter > state["unlocked_chapters"]:
            self.place.chapter, self.place.exercise_id = state["unlocked_chapters"], None
            yield Say("text", f"Chapter {state['current_chapter']} is locked. {_AT_THE_PAYWALL}")
            return
        async for say in self._ask(self.place.chapter, self.place.stage, introduce=True):
            yield say

    async def _teach(self, topic: set[str]) -> AsyncIterator[Say]:
        chapter = self._course and chapter_about(topic, self._course)
        if topic and not chapter:
            yield Say("text", "No chapter has that name, so let us carry on. Type `path` to see what comes next.")
        async for say in self._ask(chapter, "predict", introduce=True) if chapter else self._resume():
            yield say

    async def _ask(self, chapter: int, stage: str, *, introduce: bool = False) -> AsyncIterator[Say]:
        if introduce or chapter != self.place.chapter:
            title = (await self._use("get_chapter_content", chapter_number=chapter))["title"]
            yield Say("text", f"## Chapter {chapter}: {title}\n\nType `read` for its text, or `help` at any time.")
        guidance = await self._use("generate_guidance", chapter_number=chapter, stage=stage)
        self.place.chapter, self.place.stage, self.place.exercise_id = chapter, guidance["stage"], None
        if guidance["stage"] != "run":
            yield Say("question", guidance["guidance_text"], choices=guidance["choices"])
            return
        async for say in self._run(code=guidance["code"]):
            yield say
        yield Say("question", guidance["guidance_text"].rpartition("```")[2].strip())

    async def _answer(self, message: str) -> AsyncIterator[Say]:
        place = self.place
        try:
            verdict = await self._use(
                "assess_response", chapter_number=place.chapter, stage=place.stage, learner_response=message
            )
        except _Refused as refused:
            if refused.result["reason"] != "no_open_question":
                raise
            follow_up = self._resume()
        else:
            if self._coach and verdict["rubric"]:
                verdict |= await self._judge(self._coach, message, verdict["rubric"])
            yield Say("text", verdict["assessment"], facts={"correct": verdict["correct"]})
            if verdict["correct"] is None:
                return
            follow_up = self._ask(verdict["next_chapter"], verdict["next_stage"])
        async for say in follow_up:
            yield say

    async def _open_question(self) -> str:
        place = self.place
        if place.exercise_id:
            exercises = (await self._use("get_exercises", chapter_number=place.chapter))["exercises"]
            return "".join(each["prompt"] for each in exercises if each["id"] == place.exercise_id)
        return str(
            (await self._use("generate_guidance", chapter_number=place.chapter, stage=place.stage))["guidance_text"]
        )

    async def _discuss(self, coach: "Coach", message: str) -> AsyncIterator[Say]:
        chapter = (await self._use("get_chapter_content", chapter_number=self.place.chapter))["content"]
        answer = await coach.answer(message, chapter=chapter, open_question=await self._open_question())
        yield Say("text", answer or "I cannot answer free questions just now. Try `hint`, or `read` for the chapter.")

    async def _judge(self, coach: "Coach", explanation: str, rubric: list[str]) -> dict[str, Any]:
        """What changes in the verdict. The model's word is reported as any agent's is, and counts as lightly."""
        judged = await coach.judge(explanation, question=await self._open_question(), rubric=rubric)
        if judged is None:
            return {}
        correct, feedback = judged
        report = await self._use("update_progress", chapter=self.place.chapter, stage=self.place.stage, correct=correct)
        return {"assessment": feedback, "correct": correct, "next_stage": report["next_stage"]}

    async def _run(self, **arguments: Any) -> AsyncIterator[Say]:
        result = await self._use("submit_code", **arguments)
        while result.outcome == "pending":
            yield Say("wait", result["effects"][0]["evidence"] if "effects" in result else "Running")
            await asyncio.sleep(_POLL_SECONDS)
            result = _unless_refused(await self._call_tool("get_operation", {"operation_id": result["job_id"]}))
        if output := result["stdout"] + result["stderr"]:
            yield Say("output", output)
        if "trace" in result:
            yield Say("trace", rows=result["trace"], facts={"code": arguments["code"]})
        for remark in ("note", "explanation", "output_cut"):
            if remark in result:
                yield Say("text", result[remark])
        if "tests" in result:
            facts = {name: result.get(name) for name in ("passed", "tests", "hint", "solution")}
            yield Say("text", _test_report(result), facts=facts)
            self.place.exercise_id = None if result["passed"] else self.place.exercise_id

    async def _try_exercise(self, message: str) -> AsyncIterator[Say]:
        if message.strip().lower() in ("hint", "skip"):
            yield Say(
                "text", "Each try that fails brings a hint, so send what you have. Or type `exercise 2` or `lesson`."
            )
            return
        fenced = re.fullmatch(r"\s*```(?:\w*\n)?(.*?)```\s*", message, re.DOTALL)
        async for say in self._run(code=fenced[1] if fenced else message, exercise_id=self.place.exercise_id):
            yield say

    async def _obey(self, command: str, number: int | None) -> AsyncIterator[Say]:
        if command in ("lesson", "chapter"):
            async for say in self._ask(number, "predict") if number else self._resume():
                yield say
        elif command == "read":
            yield Say(
                "text", (await self._use("get_chapter_content", chapter_number=number or self.place.chapter))["content"]
            )
            yield Say("text", "Type `lesson` to see the question again.")
        elif command in ("exercise", "exercises"):
            yield await self._pick_exercise(number)
        elif command == "path":
            path = (await self._use("get_learning_path"))["chapters"]
            yield Say("text", "\n".join(_path_line(each) for each in path))
        elif command == "status":
            yield Say("text", _status(await self._use("get_learner_state")))
        elif command == "upgrade":
            yield Say("text", await self._upgrade())
        elif command == "billing":
            yield Say(
                "text", await self._billing() or "You have no subscription. Type `upgrade` to see how to get one."
            )
        else:
            yield Say("text", _HELP)

    async def _pick_exercise(self, number: int | None) -> Say:
        exercises = (await self._use("get_exercises", chapter_number=self.place.chapter))["exercises"]
        unsolved = [place for place, each in enumerate(exercises, start=1) if not each["passed"]]
        number = number or next(iter(unsolved), None)
        if number is None or number > len(exercises):
            return Say("text", f"This chapter has {len(exercises)} exercises, and {len(unsolved)} are left to solve.")
        exercise = exercises[number - 1]
        self.place.exercise_id = exercise["id"]
        parts = [f"### Exercise {number} of {len(exercises)}", exercise["prompt"]]
        parts += [f"```python\n{exercise['starter_code'].rstrip()}\n```"] if exercise["starter_code"] else []
        parts += [f"For example, {example}." for example in exercise["examples"]]
        parts += [f"Hint: {hint}" for hint in exercise["hints"]]
        return Say("question", "\n\n".join([*parts, "Send your whole program."]))

    async def _upgrade(self) -> str:
        result = await self._call_tool("get_upgrade_url", {"learner_id": self.place.learner_id})
        while result.get("reason") == "running":
            await asyncio.sleep(_POLL_SECONDS)
            result = await self._call_tool("get_operation", {"operation_id": result["job_id"]})
        if result.get("reason") == "not_configured":
            return f"Ask your teacher, who can run `onceward tutor tier {self.place.learner_id} paid`."
        if result.get("reason") == "tier_required":
            return f"You already have everything. {await self._billing()}".strip()
        if result.get("reason") == "already_subscribed":
            return f"{result['error']} {_billing_line(result)}"
        if result.outcome == "pending":
            return "Your teacher has to approve this first. Type `upgrade` again later."
        return f"Upgrade here: {_unless_refused(result)['checkout_url']}"

    async def _billing(self) -> str:
        return _billing_line(await self._use("get_learner_state"))


def _billing_line(result: Result) -> str:
    return f"See your bills, change your card or cancel here: {url}" if (url := result.get("billing_url")) else ""


def _is_a_question(message: str) -> bool:
    """Words about Python, and neither a guess such as "is it 5?" nor a program."""
    asks = re.match(_ASKING, text := message.strip(), re.IGNORECASE)
    # "When line 2 runs, ..." opens an explanation, so most openings need their question mark.
    return bool(asks and (asks[1] or text.endswith("?"))) and len(message.split()) >= 3 and "\n" not in message.strip()


def _unless_refused(result: Result) -> Result:
    if result.outcome not in ("completed", "pending"):
        raise _Refused(Result({"error": "Something went wrong. Please try again."} | result))
    return result


def _test_report(result: Result) -> str:
    lines = [
        f"- {'✓' if test['passed'] else '✗'} {test['name']}. {test['detail'] or ''}".rstrip()
        for test in result["tests"]
    ]
    if not result["passed"]:
        return "\n".join([*lines, "", f"Hint: {result['hint']}"])
    solution = f"```python\n{result['solution'].rstrip()}\n```"
    return "\n".join([*lines, "", "You solved it! Here is one way:", "", solution, "", "Type `exercise` or `lesson`."])


def _path_line(suggestion: dict[str, Any]) -> str:
    reason = "Locked; type `upgrade`." if suggestion["locked"] else suggestion["reason"]
    return f"- Chapter {suggestion['chapter_number']}, {suggestion['title']}. {reason}"


def _status(state: Result) -> str:
    lines = [f"Chapter {state['current_chapter']}, on the {state['tier']} tier. Mastery is 75% in each concept.", ""]
    lines += [f"- {name}: {confidence:.0%}" for name, confidence in state["concepts"].items()]
    left = {"answers": state["exchanges_remaining"], "code runs": state["code_runs_remaining"]}
    limited = " and ".join(f"{count} {what}" for what, count in left.items() if count is not None)
    return "\n".join([*lines, "", f"Left today: {limited}." if limited else ""]).strip()
