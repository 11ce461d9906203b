"""Are two-minute timelines followed without freezing, sinking or floating?"""

import argparse
import random
from typing import Any

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from motionupg.apps.cli import one_line_errors
from motionupg.apps.model_options import add_model_arguments, sampling
from motionupg.body.seams import accelerations
from motionupg.body.skeleton import FPS, Joint
from motionupg.evaluation.physics import floating, foot_skating, penetration
from motionupg.evaluation.prompts import Expectation
from motionupg.inference.pipeline import load_pipeline
from motionupg.motion.plan import Plan

PROMPT_SECONDS = 8
PROMPTS = {
    "a person walks forward": Expectation("walks_forward"),
    "a person walks backwards": Expectation("walks_backward"),
    "a person runs": Expectation("runs"),
    "someone jumps up and down": Expectation("jumps"),
    "a person waves with the right hand": Expectation("waves", "right"),
    "a man raises his left hand above his head": Expectation("hand_overhead", "left"),
    "a person steps sideways to the left": Expectation("steps_sideways", "left"),
    "a person kicks with the right leg": Expectation("kicks", "right"),
    "someone squats": Expectation("crouches"),
    "a person punches with the left hand": Expectation("punches", "left"),
    "a person turns around": Expectation("turns_around"),
    "a woman holds both arms out to the sides": Expectation("arm_out", "both"),
    "a person sits down": Expectation("sits"),
    "a person bends over": Expectation("bends_over"),
    "a person walks to the right in a curve": Expectation("turns", "right"),
}
POSES = ("hand_overhead", "crouches", "arm_out", "sits", "bends_over")


def timeline(texts: list[str]) -> Plan:
    return Plan((index * PROMPT_SECONDS, (index + 1) * PROMPT_SECONDS, text) for index, text in enumerate(texts))


def frozen(joints: np.ndarray) -> bool:
    """For two seconds, no joint moves by 5 cm along any axis."""
    reach = maximum_filter1d(joints, 2 * FPS, axis=0) - minimum_filter1d(joints, 2 * FPS, axis=0)
    return bool((reach[FPS:-FPS].max(axis=(1, 2)) < 0.05).any())


def following(pipe: Any, count: int, seed: int, options: dict) -> None:
    rng = random.Random(seed)
    orders = [rng.sample(list(PROMPTS), len(PROMPTS)) for _ in range(count)]
    motions = pipe(plan=[timeline(order) for order in orders], seed=seed, **options)
    joints = np.stack([motion.joints[:, : len(Joint)] for motion in motions])
    spans = joints.reshape(count, len(PROMPTS), -1, len(Joint), 3)
    followed, stuck = [], []
    print("followed  frozen")
    for text, check in PROMPTS.items():
        own = [spans[index, order.index(text)] for index, order in enumerate(orders)]
        followed += [check.amount(span) >= 1 for span in own]
        moving = check.check not in POSES
        stuck += [frozen(span) for span in own] * moving
        print(f"{sum(followed[-count:]):3} of {count}  {sum(stuck[-count:]) if moving else '-':>6}  {text}")
    whole = np.reshape(followed, (-1, count)).all(axis=0).sum()
    print(f"\nprompts followed: {sum(followed)} of {len(followed)}; timelines with every one: {whole} of {count}")
    print(f"prompts that ask for movement and freeze for 2 s: {sum(stuck)} of {len(stuck)}")
    lowest = joints[..., 1].min(axis=2)
    aloft, sunk = minimum_filter1d(lowest, FPS, axis=1) > 0.05, lowest < -0.02
    print(f"frames over 2 cm under the floor: {sunk.sum()}; amid a second 5 cm above it: {aloft.sum()}, of {sunk.size}")
    for name, part in {"first": joints[:, : 30 * FPS], "last": joints[:, -30 * FPS :]}.items():
        under, above, skating = (
            np.mean([measure(each) for each in part]) for measure in (penetration, floating, foot_skating)
        )
        peak = np.percentile([accelerations(each) for each in part], 99)
        print(
            f"{name} 30 s: {under:.1f} mm under, {above:.1f} mm above, {skating:.1%} skating, 99% below {peak:.0f} m/s²"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--timelines", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0, help="tune with another")
    add_model_arguments(parser)
    args = parser.parse_args()
    if args.timelines < 1:
        parser.error("--timelines must be at least 1")
    pipe = load_pipeline(args.model, args.device)
    following(pipe, args.timelines, args.seed, sampling(args))


if __name__ == "__main__":
    with one_line_errors():
        main()
