"""Edit held-out real clips in FineMotion's nine ways, beside whole-clip regeneration, and judge the joints."""

import argparse
import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from motionupg.apps.cli import one_line_errors
from motionupg.apps.model_options import add_model_arguments, sampling
from motionupg.body.parts import PARTS, Part
from motionupg.body.rotations import aim, dot, turn_about_y, unit
from motionupg.body.seams import accelerations
from motionupg.body.skeleton import FPS, Joint
from motionupg.body.transforms import facing
from motionupg.data.dataset import load_prepared
from motionupg.evaluation.clips import select_clips
from motionupg.evaluation.physics import foot_skating
from motionupg.evaluation.prompts import Expectation
from motionupg.formats.animation import Animation
from motionupg.inference.pipeline import load_pipeline
from motionupg.motion.motion import Motion

SPAN, INSERTED, DELETED, BLEND = 50, 50, 30, 5
ARM = {
    "hand_overhead": "raise the {} hand above the head",
    "waves": "wave with the {} hand",
    "reaches_forward": "reach forward with the {} arm",
    "arm_out": "hold the {} arm out to the side",
    "punches": "punch with the {} hand",
}
LEG = {"kicks": "kick with the {} leg", "lifts_leg": "lift the {} knee"}
BODY = {"jumps": "jump", "crouches": "crouch down", "turns": "turn {}", "bends_over": "bend over"}
BODY |= {"walks_backward": "walk backwards"}
UNDONE = {"raises_hand": "do not raise the {} hand", "reaches_forward": "do not reach forward with the {} arm"}
INSERTS = {
    "stands_still": "stand still",
    **{name: (ARM | BODY)[name] for name in ("jumps", "hand_overhead", "crouches")},
}
# Of every twenty edits. Deleting takes no model, so it has the least weight.
KINDS = {"add": 8, "remove": 3, "change": 3}
KINDS |= {f"{what} at the {where}": 1 for what in ("insert", "delete") for where in ("start", "middle", "end")}


@dataclass(frozen=True)
class Case:
    """Frames `start` to `end` become so many `frames`. `part` is the only one that may change, if not all may."""

    kind: str
    motion: Motion
    start: int
    end: int
    frames: int
    text: str = ""
    check: Expectation | None = None
    part: str = ""

    def arguments(self) -> dict:
        inserts = self.start == self.end
        return {
            "motion": self.motion,
            "instruction": self.text,
            "start": self.start / FPS,
            "end": None if inserts else self.end / FPS,
            "insert": self.frames / FPS if inserts else None,
            "delete": not self.frames,
        }

    def done(self, joints: np.ndarray) -> bool:
        """The length is right, and the span shows the movement or, between half a second at each end, does not."""
        if len(joints) != len(self.motion) + self.frames - (self.end - self.start):
            return False
        span = joints[self.start : self.start + self.frames]
        if self.kind == "remove":
            return self.check.amount(_inner(span)) < 1
        still = self.check and self.check.check == "stands_still"
        return self.check is None or self.check.amount(_inner(span) if still else span) >= 1

    def drift(self, joints: np.ndarray) -> float:
        """Millimetres: the most that any joint moved which should not have."""
        old, first, resumed = self.motion.joints, max(self.start - BLEND + 1, 0), self.start + self.frames
        pairs = [(old[:first], joints[:first]), (old[self.end + BLEND :], joints[resumed + BLEND :])]
        gaps = [_from_root(a) - _from_root(b) for a, b in pairs]
        for part in PARTS if self.part else ():
            if part.name != self.part:
                gaps.append(_from_mount(old, part) - _from_mount(joints, part))
        return 1000 * max(np.linalg.norm(gap, axis=-1).max(initial=0) for gap in gaps)

    def seam(self, joints: np.ndarray) -> float:
        """The peak acceleration within 0.25 s of a seam, over the original's 99th percentile. NaN with no seam."""
        seams = np.array(list({self.start, self.start + self.frames} - {0, len(joints)}))
        near = (np.abs(np.arange(1, len(joints) - 1)[:, None] - seams) <= BLEND).any(axis=1)
        new, old = accelerations(joints)[1:-1], accelerations(self.motion.joints)[1:-1]
        return new[near].max() / np.percentile(old, 99) if near.any() else np.nan


def _inner(span: np.ndarray) -> np.ndarray:
    return span[FPS // 2 : -FPS // 2]


def _from_root(joints: np.ndarray) -> np.ndarray:
    return turn_about_y(joints - joints[:, :1] * [1, 0, 1], -facing(joints)[:, None])


def _from_mount(joints: np.ndarray, part: Part) -> np.ndarray:
    """A part's joints in the frame of the chest or the pelvis, whichever it hangs from."""
    marks = [Joint.PELVIS, Joint.SPINE1, Joint.LEFT_HIP, Joint.RIGHT_HIP]
    if part.name in ("head", "left_arm", "right_arm"):
        marks = [Joint.SPINE3, Joint.NECK, Joint.LEFT_COLLAR, Joint.RIGHT_COLLAR]
    base, above, left, right = joints[:, marks].astype(float).swapaxes(0, 1)
    return (joints[:, part.joints] - base[:, None]) @ aim(np.eye(3)[1], np.eye(3)[0], above - base, left - right)


def candidates(kind: str, motion: Motion, turn: int, rng: random.Random) -> Iterator[Case]:
    """The edits of this kind that make sense for the clip: nothing is added that is there, or removed that is not."""
    joints, length = motion.joints, len(motion)
    starts = rng.sample(range(FPS, length - SPAN - FPS // 2 + 1, FPS // 2), (length - SPAN - FPS // 2 - FPS) // 10 + 1)
    for start, side in itertools.product(starts, rng.sample(["left", "right"], 2)):
        span = joints[start : start + SPAN]
        upright = joints[start - BLEND : start + SPAN + BLEND, Joint.PELVIS, 1].min() > 0.8
        if kind.startswith("delete"):
            at = {"start": 0, "middle": start, "end": length - DELETED}[kind.split()[-1]]
            yield Case(kind, motion, at, at + DELETED, 0)
        elif kind.startswith("insert"):
            at = {"start": 0, "middle": start, "end": length}[kind.split()[-1]]
            name = list(INSERTS)[turn % len(INSERTS)]
            if joints[min(at, length - 1), Joint.PELVIS, 1] > 0.8:
                yield Case(kind, motion, at, at, INSERTED, INSERTS[name].format(side), Expectation(name, side))
        elif kind == "remove":
            name = list(UNDONE)[turn % len(UNDONE)]
            if (check := Expectation(name, side)).amount(_inner(span)) >= 1:
                yield Case(kind, motion, start, start + SPAN, SPAN, UNDONE[name].format(side), check, f"{side}_arm")
        else:
            texts = ARM if kind == "change" else ARM | LEG | BODY
            name = list(texts)[turn % len(texts)]
            busy = any(Expectation(doing, side).amount(span) >= 1 for doing in ARM)
            stays = np.ptp(span[:, Joint.PELVIS], axis=0).max() < 0.3
            fits = busy == (kind == "change") if name in ARM else stays or name in BODY
            if upright and fits and (check := Expectation(name, side)).amount(span) < 0.9:
                part = f"{side}_arm" if name in ARM else f"{side}_leg" if name in LEG else ""
                yield Case(kind, motion, start, start + SPAN, SPAN, texts[name].format(side), check, part)


def draw_cases(motions: list[Motion], count: int) -> list[Case]:
    rng, cases = random.Random(0), []
    motions = rng.sample(motions, len(motions))
    for kind, share in KINDS.items():
        for turn in range(-(-count * share // sum(KINDS.values()))):
            found = (case for motion in motions for case in candidates(kind, motion, turn, rng))
            if (case := next(found, None)) is None:
                raise ValueError(f"no clip suits an edit of the kind {kind!r}")
            # A clip is used again only after all others have had their turn.
            motions.append(motions.pop(motions.index(case.motion)))
            cases.append(case)
    return cases


def edited(pipe: Any, cases: list[Case], **options: Any) -> list[Motion]:
    rows = [case.arguments() for case in cases]
    return pipe.edit(**{name: [row[name] for row in rows] for name in rows[0]}, seed=0, **options)


def table(cases: list[Case], results: list[Motion], each: bool) -> str:
    rows = np.array(
        [
            (case.done(joints), case.drift(joints), case.seam(joints), foot_skating(joints))
            for case, joints in zip(cases, (motion.joints[:, : len(Joint)] for motion in results), strict=True)
        ]
    )
    groups = {kind: [case.kind == kind for case in cases] for kind in KINDS}
    for name in ARM | LEG | BODY | INSERTS if each else ():
        groups[f"  {name}"] = [
            bool(case.check) and case.kind != "remove" and case.check.check == name for case in cases
        ]
    groups |= {"all but deletions": [bool(case.frames) for case in cases], "all": [True] * len(cases)}
    lines = [f"{'':22}edits    done  kept to 1 mm  worst mm  smooth seams  worst seam  skating"]
    for name, chosen in groups.items():
        if not any(chosen):
            continue
        done, drift, seam, skating = rows[chosen].T
        seam = seam[~np.isnan(seam)]
        lines.append(
            f"{name:22}{len(done):5}  {done.mean():6.1%}  {(drift <= 1).mean():12.1%}  {drift.max():8.3f}  "
            f"{(seam <= 1.5).sum():5} of {len(seam):3}  {seam.max(initial=0):10.2f}  {skating.mean():7.1%}"
        )
    return "\n".join(lines)


def rig_report(pipe: Any, path: str, options: dict) -> str:
    """Edit each arm and leg of a take, and compare the channels that would be saved with those that were read."""
    motion = Motion.load(path)
    take, start = motion.take, (len(motion) - SPAN) // 2
    if take is None or start < 0:
        raise ValueError(f"--take must be a BVH or FBX file of {SPAN / FPS:g} s or more")
    limbs = {"arm": ARM, "leg": LEG}
    asked = [(side, limb, text) for side in ("left", "right") for limb in limbs for text in limbs[limb].values()]
    cases = [Case("add", motion, start, start + SPAN, SPAN, text.format(side)) for side, _, text in asked]

    def turns(bvh: Any) -> np.ndarray:
        return Animation.of(replace(bvh, values=bvh.values[take.first_frame :]), take.fps).rotations

    def degrees(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return Rotation.from_matrix(first.mT @ second).as_rotvec(degrees=True)

    old, rig, kept, steps = turns(take.bvh), take.bvh.rig, [], []
    times = np.arange(len(old)) * FPS / take.fps
    within = (times > start - BLEND) & (times < start + SPAN + BLEND)
    for (side, limb, _), result in zip(asked, edited(pipe, cases, **options), strict=True):
        joints = next(part.joints for part in PARTS if part.name == f"{side}_{limb}")
        nodes = [take.match[joint] for joint in joints[:-1] if joint in take.match]
        new = turns(result.take.bvh)
        kept.append(
            np.linalg.norm(degrees(old, new), axis=-1)[~(within[:, None] & np.isin(range(len(rig.names)), nodes))].max()
        )
        bones = unit(rig.offsets[[rig.children[node][0] for node in nodes]])
        steps.append(np.abs(dot(degrees(new[:-1, nodes], new[1:, nodes]), bones))[within[1:]].max())
    return (
        f"{len(cases)} edits of a take at {take.fps:g} fps with {len(take.fingers)} finger joints: untouched channels "
        f"turn by {max(kept):.4f} degrees at most, and edited bones roll by {max(steps):.1f} degrees a frame at most"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--dataset", required=True)
    parser.add_argument("--split", default="test", help="tune on validation, and report test")
    parser.add_argument("--edits", type=int, default=120)
    parser.add_argument("--baseline", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--take", help="a BVH file on whose own rig to check the channels as well")
    add_model_arguments(parser)
    args = parser.parse_args()
    if args.edits < 1:
        parser.error("--edits must be at least 1")

    clips = select_clips(load_prepared(args.dataset), args.split, "all")
    motions = [Motion.from_features(clip.features, caption="".join(clip.captions[:1])) for clip in clips]
    cases = draw_cases([motion for motion in motions if len(motion) >= SPAN + 2 * FPS], args.edits)
    pipe, options = load_pipeline(args.model, args.device), sampling(args)
    skating = np.mean([foot_skating(case.motion.joints) for case in cases])
    print(f"{args.model}, {args.split}: {len({case.motion for case in cases})} clips, which skate {skating:.1%}")
    print(f"\nSpliced\n{table(cases, edited(pipe, cases, **options), each=True)}")
    if args.baseline:
        print(f"\nRegenerated\n{table(cases, edited(pipe, cases, regenerate=True, **options), each=False)}")
    if args.take:
        print(f"\n{rig_report(pipe, args.take, options)}")


if __name__ == "__main__":
    with one_line_errors():
        main()
