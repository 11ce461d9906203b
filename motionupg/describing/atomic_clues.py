"""MotionUPG's atomic operators (joint angles, closeness, nearly above) and contacts. Shapes are those of `clues`."""

import numpy as np

from motionupg.body.skeleton import Joint
from motionupg.describing.clues import Activity, Clues
from motionupg.describing.measurements import FRONT, UP, Measurements, angle, either_way, size

CLOSE = 0.10
NEARLY_ABOVE = (0.05, 0.30)


def atomic_clues(body: Measurements, doing: Activity) -> Clues:
    wrists, elbows, shoulders, hips, knees, ankles = (
        body.local[:, left : left + 2]
        for left in (
            Joint.LEFT_WRIST,
            Joint.LEFT_ELBOW,
            Joint.LEFT_SHOULDER,
            Joint.LEFT_HIP,
            Joint.LEFT_KNEE,
            Joint.LEFT_ANKLE,
        )
    )

    def close(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return body.mean(size(a - b) < CLOSE) >= 0.5

    def above(pair: np.ndarray) -> np.ndarray:
        offset = pair - pair[:, ::-1]
        low, high = NEARLY_ABOVE
        return body.mostly((size(offset[..., ::2]) < CLOSE) & (offset[..., UP] > low) & (offset[..., UP] < high))

    clues = {
        "hip_sharp": body.mean(angle(shoulders, hips, knees)) < 90,
        "wrists_close": close(wrists[:, 0], wrists[:, 1]),
        "knees_close": close(knees[:, 0], knees[:, 1]),
        "ankles_close": close(ankles[:, 0], ankles[:, 1]),
        # The head joint lies deep in the skull, where no wrist comes within 10 cm.
        "wrist_at_head": body.mostly(size(wrists - body.head[:, None]) < 2 * CLOSE),
        "wrist_at_knee": close(wrists, knees) | close(wrists, knees[:, ::-1]),
        "wrist_at_ankle": close(wrists, ankles) | close(wrists, ankles[:, ::-1]),
        "wrist_at_elbow": close(wrists, elbows[:, ::-1]),
        "wrist_at_shoulder": close(wrists, shoulders[:, ::-1]),
        "wrist_above": above(wrists),
        "ankle_above": above(ankles),
        "knee_above": above(knees),
        "foot_ahead": body.least(either_way(doing.foot_lead[:, FRONT])) > 0.2,
        "foot_planted": (body.most(doing.toe_speeds) < 0.4) & (body.most(body.toes[..., UP]) < CLOSE),
        "knee_grounded": body.mostly(knees[..., UP] < 0.14),
        "hand_grounded": body.mostly(wrists[..., UP] < 0.14),
    }
    for joint, angles in (("elbow", body.mean(body.elbow_angles)), ("knee", body.mean(body.knee_angles))):
        clues[f"{joint}_sharp"] = angles < 90
        clues[f"{joint}_partly"] = (angles >= 90) & (angles < 135)
        clues[f"{joint}_straight"] = angles > 155
    return clues
