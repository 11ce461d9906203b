"""Edits: have the model redo only a change's parts and frames, between what comes before and after."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from motionupg.body.features import joints_to_features
from motionupg.body.parts import PART_NAMES
from motionupg.body.skeleton import FPS, HAND_JOINT_COUNT
from motionupg.body.transforms import start_at_origin
from motionupg.codecs.configuration import FRAMES_PER_STEP, steps_for
from motionupg.describing.describe import describe
from motionupg.formats.bvh_rig import retake
from motionupg.inference.generation import Generation
from motionupg.inference.requests import Request, checked_motion
from motionupg.inference.tracks import CONTEXT_STEPS
from motionupg.motion.asking import checked_plan, checked_text
from motionupg.motion.changes import Change, differences, frames_in, instructed
from motionupg.motion.instructions import at_rest
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan
from motionupg.motion.splicing import Draft, apply_change, changed_audio, one_after_another
from motionupg.sentences.layouts import STEPS_PER_SECOND
from motionupg.sentences.vocabulary import ABSENT, ASKED

FUTURE_STEPS = STEPS_PER_SECOND
# The encoder's reach, and that of the smoothed heading.
_MARGIN_STEPS = 2 * STEPS_PER_SECOND


class Edit(NamedTuple):
    """The changes to make to a draft, in order. `plan` is the result's, if the user wrote it."""

    draft: Draft
    changes: Sequence[Change]
    seed: int
    plan: Plan | None = None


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


class Editor:
    """Makes batches of edits."""

    def __init__(self, generation: Generation) -> None:
        self.generation, self.tokenizer = generation, generation.model.motion_tokenizer

    def __call__(self, edits: Sequence[Edit]) -> list[Motion]:
        drafts = [edit.draft for edit in edits]
        for turn in range(max(len(edit.changes) for edit in edits)):
            changes = {index: edit.changes[turn] for index, edit in enumerate(edits) if turn < len(edit.changes)}
            asked = [index for index, change in changes.items() if change.frames]
            requests = [self._request(drafts[index], changes[index], edits[index].seed) for index in asked]
            made = dict(zip(asked, self.generation(requests), strict=True))
            for index, change in changes.items():
                joints = made[index].joints[-change.frames :] if change.frames else drafts[index].motion.joints[:0]
                drafts[index] = apply_change(drafts[index], change, joints)
        for edit, draft in zip(edits, drafts, strict=True):
            draft.motion.plan = draft.motion.plan if edit.plan is None else edit.plan
        return [draft.motion for draft in drafts]

    def regenerate(self, edits: Sequence[Edit]) -> list[Motion]:
        """FineMotion's way: a new clip from the caption and the edited description."""
        requests, results = [], []
        for (motion, shown, _), changes, seed, _ in edits:
            frames = len(motion) + sum(change.frames - (change.end - change.start) for change in changes)
            for change in changes:
                shown = _spoken(change).applied_to(shown)
            requests.append(Request(motion.caption, shown, frames, seed))
        for edit, made in zip(edits, self.generation(requests), strict=True):
            motion = edit.draft.motion
            plan, audio = motion.plan, motion.audio
            for change in edit.changes:
                plan, audio = change.applied_to(plan), changed_audio(audio, change)
            joints = made.joints[:, : motion.joints.shape[1]]
            results.append(Motion(joints, plan if edit.plan is None else edit.plan, motion.caption, audio))
            results[-1].take = motion.take and retake(motion.take, joints)
        return results

    def _request(self, draft: Draft, change: Change, seed: int) -> Request:
        """Up to two seconds of context and then the change's frames, with the codes of all that stays."""
        joints, cut = draft.motion.joints, draft.cut
        context, steps = min(change.start // FRAMES_PER_STEP, CONTEXT_STEPS), steps_for(change.frames)
        first = change.start - context * FRAMES_PER_STEP
        known = self._codes(joints[:cut], first, context + steps * change.replaces)
        blank = self.generation.blank_step()
        codes = np.concatenate([known[:context], np.tile(blank, (steps, 1))])
        if change.replaces:
            codes[context:] = np.where(self._lanes(change.parts), ASKED, known[context:])
        # The last step may overhang the change, and so stands for the first frames after it.
        resumes = change.end - (cut or 0) + steps * FRAMES_PER_STEP - change.frames
        future = self._codes(joints[cut:], resumes, FUTURE_STEPS)
        if joints.shape[1] < HAND_JOINT_COUNT or not self.generation.settings.hands:
            for own in (codes, future):
                own[:, self.tokenizer.config.body_lanes :] = ABSENT

        plan, caption = _spoken(change).applied_to(draft.shown), ""
        if not (change.wanted or change.replaces):
            plan = Plan()
        elif change.parts == PART_NAMES and len(change.wanted.lines) == 1:
            caption = change.wanted.lines[0].text
        frames = change.start - first + change.frames
        # The forced parts pull a limb towards what it did with them, so guidance works against that alone.
        former = Plan() if change.parts == PART_NAMES else draft.shown
        plan, former = (each.crop(first / FPS, (first + frames) / FPS) for each in (plan, former))
        return Request(caption, plan, frames, seed, codes=codes, future=future if len(future) else None, former=former)

    def _codes(self, joints: np.ndarray, first: int, steps: int) -> np.ndarray:
        """The codes of up to so many steps from a frame on, encoded with the motion around them."""
        if not steps or first >= len(joints):
            return np.zeros((0, self.tokenizer.config.lanes), int)
        lead = min(first // FRAMES_PER_STEP, _MARGIN_STEPS)
        around = joints[first - lead * FRAMES_PER_STEP : first + (steps + _MARGIN_STEPS) * FRAMES_PER_STEP]
        return self.tokenizer.encode([joints_to_features(start_at_origin(around))])[0][lead : lead + steps]

    def _lanes(self, parts: Sequence[str]) -> np.ndarray:
        """(lanes,): which of them hold these parts. A tokenizer that does not part the body has all in each."""
        config = self.tokenizer.config
        asked = [part.name in parts or not config.decoupled for part in config.parts]
        return np.pad(np.repeat(asked, config.layers), (0, config.lanes - config.body_lanes))


def _spoken(change: Change) -> Change:
    """The change in words that a model can follow: parts of which nothing is wanted are told to rest."""
    words = at_rest(change.parts) if change.replaces and not change.wanted else ""
    return replace(change, wanted=Plan([(0, change.frames / FPS, words)])) if words else change
