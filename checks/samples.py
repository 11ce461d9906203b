"""The motions that the checks export: constructed ones that turn every joint far, and any files that are named."""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from motionupg.body.kinematics import fit_skeleton, forward_kinematics
from motionupg.body.skeleton import FPS, JOINT_COUNTS
from motionupg.body.turns import from_vectors
from motionupg.motion.motion import Motion


def sample_motions(description: str | None) -> dict[str, Motion]:
    parser = ArgumentParser(description=description)
    parser.add_argument("files", nargs="*", type=Path, help="motions of your own, to check as well")
    files = parser.parse_args().files
    rng, times = np.random.default_rng(0), np.arange(2 * FPS + 1)[:, None, None] / FPS
    motions = {}
    for count in JOINT_COUNTS:
        vectors = 0.7 * np.sin(rng.uniform(1, 5, (count, 3)) * times + rng.uniform(0, 6, (count, 3)))
        vectors[:, 0, 1] = 4 * times[:, 0, 0]
        joints = forward_kinematics(times[:, 0] * (0.5, 0.1, 1) + (0, 1, 0), from_vectors(vectors))
        motions[f"{count} joints"] = Motion(fit_skeleton(joints))
    body = motions[f"{JOINT_COUNTS[0]} joints"]
    motions["mirrored"] = body.mirror()
    motions["stretching bones"] = Motion(body.joints + rng.normal(0, 0.01, body.joints.shape))
    return motions | {path.name: Motion.load(path) for path in files}
