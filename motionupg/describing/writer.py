"""A language model as a writer: fluent descriptions of a motion, and a plan for a situation."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from motionupg.describing.chat import Chat, Message, PromptTooLongError
from motionupg.describing.describe import describe
from motionupg.describing.faithful import objection
from motionupg.describing.frames import LEGEND, frame_sheet
from motionupg.describing.prompts import (
    DEMONSTRATIONS,
    PLANNER,
    REVISER,
    REVISION,
    SITUATION_LINK,
    SITUATION_QUESTION,
    SITUATIONS,
    VOICES,
    WRITER,
    Demonstration,
)
from motionupg.formats.files import read_text
from motionupg.motion.motion import Motion
from motionupg.motion.plan import SNIPPET_SECONDS, Line, Plan
from motionupg.motion.words import parts_named

SHORTEST_MOVEMENT_SECONDS = 1.0
REVISION_SECONDS = 10

_MOVEMENT = re.compile(
    r"(?:(?:slowly|quickly|gently) )?"
    r"(?:walk|run|jog|sprint|march|step|stride|tiptoe|sneak|limp|stagger|stumble|shuffle|crawl|climb|jump|hop|leap|skip|"
    r"turn|spin|twist|lean|bend|bow|crouch|squat|duck|kneel|sit|stand|lie|fall|get (?:up|down)|back away|raise|lift|"
    r"lower|reach|stretch|extend|straighten|spread|cross|fold|swing|sway|shake|shiver|wave|clap|point|punch|kick|stomp|"
    r"throw|catch|push|pull|rub|scratch|cover|nod|tilt|shrug|dance|swim|balance|stop|pick up|"
    r"look (?:up|down|left|right|around|back|behind)|take (?:\w+ ){1,2}steps?|"
    r"(?:move|put|place|hold|bring|touch|open|drop)(?= .*\b(?:hand|arm|leg|foot|feet|knee|head|forward|back)))s?\b"
)
_LIST_MARK = re.compile(
    r"^(?:[^a-z]|step \d+|(?<=\d)s\b|(?<=\d )s(?:ec(?:ond)?s?)?\b|(?:and|then|first|finally|you)\b)+"
)


@dataclass
class Written:
    descriptions: list[str] = field(default_factory=list)
    rejected: Counter[str] = field(default_factory=Counter)
    """How many replies were turned down, by reason."""


@dataclass(frozen=True)
class Writer:
    chat: Chat
    demonstrations: Sequence[Demonstration] = DEMONSTRATIONS
    count: int = 3
    attempts: int = 3
    """For each description."""
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.count, self.attempts) < 1:
            raise ValueError("the writer needs a count and attempts of at least 1")

    def write(self, motion: Motion, notes: Plan | None = None, operators: bool = True) -> Written:
        """Up to `count` different descriptions, from the motion's caption, its frames if the model sees, and notes.

        The notes are by default the operators' plan. Without `operators` there are none, and nothing to check against.
        """
        notes = (notes or describe(motion) or Plan(prose="stay still")) if operators else Plan()
        picture = frame_sheet(motion.joints) if self.chat.sees else None
        longest = min(800, 80 + 2 * len(str(notes).split())) if notes else 300
        written = Written()
        for index in range(self.count):
            messages = self._messages(motion.caption, notes, picture, VOICES[index % len(VOICES)])
            for attempt in range(self.attempts):
                seed = 1_000_003 * self.seed + 1009 * index + attempt
                try:
                    text = _paragraph(self.chat(messages, seed=seed, temperature=0.7, max_tokens=longest))
                except PromptTooLongError:
                    written.rejected["has a prompt too long for the model"] += 1
                    return written
                fault = self._fault(text, written) or (objection(text, notes, motion.caption) if notes else None)
                if not fault:
                    written.descriptions.append(text)
                    break
                written.rejected[fault] += 1
        return written

    def _messages(self, caption: str, notes: Plan, picture: bytes | None, voice: str) -> list[Message]:
        messages = [Message("system", f"{WRITER} {LEGEND}" if picture else WRITER)]
        for shown in self.demonstrations:
            request = _request(shown.caption, shown.notes if notes else "", voice)
            messages += [Message("user", request), Message("assistant", shown.description)]
        return [*messages, Message("user", _request(caption, str(notes), voice), picture)]

    def _fault(self, text: str, written: Written) -> str | None:
        sentences = re.split(r"(?<=[.!?]) ", text.lower())
        if len(text.split()) < 4 or re.search(r"\d ?- ?[\d.]+ ?s\b|^(?:caption|notes):", text.lower()):
            return "is not a paragraph"
        if re.search(r"\b(?:I|I'm|sorry|as an AI)\b", text):
            return "is not a description"
        if 2 * len(set(sentences)) <= len(sentences):
            return "repeats itself"
        if text in written.descriptions or any(shown.description in text for shown in self.demonstrations):
            return "is a copy"
        return None


def read_demonstrations(path: str | Path) -> list[Demonstration]:
    """A JSON object on each line, with `description` and any of `caption` and `notes`."""
    demonstrations = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = {name.strip().lower(): value for name, value in json.loads(line).items()}
            texts = [row.get("caption") or "", row.get("notes") or "", row["description"]]
            demonstrations.append(Demonstration(*(text.strip() for text in texts)))
        except (ValueError, KeyError, AttributeError) as error:
            raise ValueError(f"{path} line {number}: expected JSON with caption, notes and description") from error
    return demonstrations


def plan_situation(chat: Chat, situation: str, duration: float, *, seed: int = 0, attempts: int = 4) -> Plan:
    """Concrete movements that act out a situation, spread over `duration` seconds.

    The model only lists them: small models cannot keep count of time, so they are timed here.
    """
    if not situation.strip():
        raise ValueError("the situation is empty")
    if not 0 < duration < math.inf:
        raise ValueError(f"the duration must be a positive number of seconds, not {duration}")
    messages = [Message("system", PLANNER)]
    for example, listed in SITUATIONS.items():
        answer = example + SITUATION_LINK + listed
        messages += [Message("user", SITUATION_QUESTION.format(example)), Message("assistant", answer)]
    messages.append(Message("user", SITUATION_QUESTION.format(" ".join(situation.split()).rstrip(".").capitalize())))
    longest = 48 + 2 * len(situation.split())
    reply = ""
    for attempt in range(attempts):
        reply = chat(messages, seed=seed + attempt, temperature=0.8 if attempt else 0.0, max_tokens=longest)
        if movements := _movements(reply)[: max(1, int(duration / SHORTEST_MOVEMENT_SECONDS))]:
            share = duration / len(movements) / SNIPPET_SECONDS
            times = [round(index * share) * SNIPPET_SECONDS for index in range(len(movements))] + [duration]
            return Plan(zip(times, times[1:], movements, strict=False))
    raise ValueError(
        f"the language model named no body movement for {situation!r} (it said {reply[:80]!r}); "
        "use a larger model, or write the plan yourself"
    )


def revise_plan(chat: Chat, plan: Plan, wanted: Plan, duration: float, *, seed: int = 0, attempts: int = 3) -> Plan:
    """The plan changed so that it does what the wanted lines say, ten seconds at a time."""
    lines: list[Line] = []
    for start in range(0, math.ceil(duration), REVISION_SECONDS):
        end = min(start + REVISION_SECONDS, duration)
        piece, wish = plan.crop(start, end), wanted.crop(start, end)
        lines += (_revised(chat, piece, wish, end - start, seed, attempts) if wish else piece).shift(start).lines
    return Plan(lines)


def _revised(chat: Chat, plan: Plan, wanted: Plan, duration: float, seed: int, attempts: int) -> Plan:
    def request(plan: object, wanted: object) -> Message:
        return Message("user", f"Plan:\n{plan}\nWanted:\n{wanted}")

    before, wish, after = REVISION
    messages = [Message("system", REVISER), request(before, wish), Message("assistant", after), request(plan, wanted)]
    parts, reply = set(parts_named(str(wanted))), ""
    for attempt in range(attempts):
        reply = chat(messages, seed=seed + attempt, temperature=0.8 if attempt else 0.0)
        with suppress(ValueError):
            revised = Plan(Plan.parse(_answer(reply)).lines).crop(0, duration)
            if revised and revised != plan and parts <= set(parts_named(str(revised))):
                return revised
    raise ValueError(
        f"the language model gave no plan that does what the text says (it said {reply[:80]!r}); "
        "use a larger model, or no writer"
    )


def _request(caption: str, notes: str, voice: str) -> str:
    return "\n".join(filter(None, [caption and f"Caption: {caption}", notes and f"Notes:\n{notes}", voice]))


def _answer(reply: str) -> str:
    """Without the thinking that some models write first."""
    return reply.rpartition("</think>")[2].partition("<think>")[0]


def _paragraph(reply: str) -> str:
    """The reply without a lead-in such as "Here it is:", and without a last sentence that was cut off."""
    text = " ".join(re.sub(r"\A\s*[^\n.]*:\s*\n", "", _answer(reply).replace("*", "")).split()).strip('"')
    return text[: max(map(text.rfind, ".!?")) + 1]


def _movements(reply: str) -> list[str]:
    """The items of a list that are short and start with something that a body does."""
    listed = _answer(reply).rpartition(SITUATION_LINK.strip())[2].lower().replace("*", "")
    items = re.split(r"\n|[;,]|\.(?!\d)|\bthen\b", listed)
    items = [" ".join(_LIST_MARK.sub("", item).split()).strip("!\"' ").removesuffix(" and") for item in items]
    return list(dict.fromkeys(item for item in items if _MOVEMENT.match(item) and len(item.split()) <= 12))[:6]
