"""Edits: have the model redo only a change's parts and frames, between what comes before and after."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motionupg.body.features import joints_to_features
from motionupg.body.parts import PART_NAMES
from motionupg.body.skeleton import FPS, HAND_JOINT_COUNT
from motionupg.body.transforms import start_at_origin
from motionupg.codecs.configuration import FRAMES_PER_STEP, steps_for
from motionupg.describing.asked_edits import Edit
from motionupg.formats.bvh_rig import retake
from motionupg.inference.generation import Generation
from motionupg.inference.requests import Request
from motionupg.inference.tracks import CONTEXT_STEPS
from motionupg.motion.changes import Change
from motionupg.motion.instructions import ARMS, LEGS, at_rest
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan
from motionupg.motion.splicing import Draft, apply_change, changed_audio
from motionupg.sentences.layouts import STEPS_PER_SECOND
from motionupg.sentences.vocabulary import ABSENT, ASKED

FUTURE_STEPS = STEPS_PER_SECOND
# The encoder's reach, and that of the smoothed heading.
_MARGIN_STEPS = 2 * STEPS_PER_SECOND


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
        for edit in edits:
            shown = edit.draft.shown
            for change in edit.changes:
                shown = _spoken(change).applied_to(shown)
            requests.append(Request(edit.draft.motion.caption, shown, edit.frames, edit.seed))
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
        """(lanes,): those to sample for these parts. A tokenizer that does not part the body has all in each."""
        config = self.tokenizer.config
        if set(parts) & {*ARMS, *LEGS}:
            # The torso leads every lane, and held still it forbids a kick. What it does here is not spliced in.
            parts = (*parts, "torso", "head")
        asked = [part.name in parts or not config.decoupled for part in config.parts]
        return np.pad(np.repeat(asked, config.layers), (0, config.lanes - config.body_lanes))


def _spoken(change: Change) -> Change:
    """The change in words that a model can follow: parts of which nothing is wanted are told to rest."""
    words = at_rest(change.parts) if change.replaces and not change.wanted else ""
    return replace(change, wanted=Plan([(0, change.frames / FPS, words)])) if words else change
