"""What an edit's arguments ask for. Working that out needs no model, so the command line does it first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from motionupg.body.skeleton import FPS
from motionupg.describing.describe import describe
from motionupg.motion.asking import checked_motion, checked_plan, checked_text
from motionupg.motion.changes import Change, differences, frames_in, instructed
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan
from motionupg.motion.splicing import Draft, one_after_another

JOIN_SECONDS = 2.0


@dataclass(frozen=True)
class Edit:
    """The changes to make to a draft, in order. `plan` is the result's, if the user wrote it."""

    draft: Draft
    changes: Sequence[Change]
    seed: int
    plan: Plan | None = None

    def __post_init__(self) -> None:
        frames_in(self.frames / FPS, "the edited motion's length")

    @property
    def frames(self) -> int:
        return len(self.draft.motion) + sum(change.frames - (change.end - change.start) for change in self.changes)


def drafted(motion: Any) -> Draft:
    """A motion with no timed plan of its own takes the describer's."""
    shown = describe(checked_motion(motion))
    plan = motion.plan if motion.plan.lines else Plan(shown.lines, motion.plan.prose)
    twin = Motion(motion.joints, plan, motion.caption, motion.audio)
    twin.take = motion.take and replace(motion.take, edited=True)
    return Draft(twin, shown)


def asked_edit(motion: Any, instruction: Any, plan: Any, duration: Any, seed: int, **span: Any) -> Edit:
    """One item of `pipe.edit`'s arguments. span: start, end, parts, insert and delete."""
    draft, text = drafted(motion), checked_text(instruction, "instruction")
    if plan is None:
        if duration is not None:
            raise ValueError("a duration goes with an edited plan; otherwise insert or delete time")
        return Edit(draft, [instructed(len(motion), draft.shown, text, **span)], seed)
    if text or any(value is not None and value is not False for value in span.values()):
        raise ValueError("an edited plan says what changes and when, so give no instruction, span or parts with it")
    length = None if duration is None else frames_in(duration, "the duration")
    new = checked_plan(plan, duration)
    if not new:
        raise ValueError("the edited plan is empty")
    if new.prose not in ("", motion.plan.prose):
        raise ValueError(f"the edited plan's words {new.prose[:80]!r} have no time; write them as '1-3s: ...'")
    frames_in(max(new.end, 1), "the plan's length")
    # The user may have started from the motion's own plan, or from the describer's.
    old = min(draft.motion.plan, draft.shown, key=lambda old: -_likeness(old, new))
    return Edit(draft, differences(old, new, len(motion), length), seed, new)


def _likeness(old: Plan, new: Plan) -> float:
    """The share of their lines and of their wordings that two plans have in common."""
    ours, theirs = ({*plan.lines, *(line.text for line in plan.lines)} for plan in (old, new))
    return len(ours & theirs) / max(len(ours | theirs), 1)


def asked_insertion(first: Any, second: Any, prompt: Any, duration: Any, seed: int) -> Edit:
    """New motion after the first clip, and before the second if there is one."""
    draft, text, frames = drafted(first), checked_text(prompt, "prompt"), frames_in(duration, "the duration")
    wanted = Plan.parse(text, frames / FPS)
    wanted = Plan([*wanted.lines, *([(0, frames / FPS, wanted.prose)] if wanted.prose else [])])
    draft = draft if second is None else one_after_another(draft, drafted(second))
    return Edit(draft, [Change(len(first), len(first), frames, wanted=wanted)], seed)
