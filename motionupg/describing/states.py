"""The eight body states of each snippet: the fixed yardstick of how well a motion follows a plan."""

from collections.abc import Sequence

import numpy as np

from motionupg.describing.measurements import FRONT, OUT, UP, Measurements

# Each state's values, rest first.
STATES = {
    "left_hand": ("low", "chest", "high"),
    "right_hand": ("low", "chest", "high"),
    "left_foot": ("down", "up"),
    "right_foot": ("down", "up"),
    "level": ("standing", "low", "airborne"),
    "turn": ("none", "left", "right"),
    "travel": ("none", "forward", "backward", "left", "right", "fast"),
    "bend": ("upright", "bent"),
}

CHEST_MARGIN, NECK_MARGIN = -0.08, 0.05
FOOT_UP, PELVIS_LOW, TOES_OFF = 0.4, 0.65, 0.12
TURN, TRAVEL, FAST = 0.4, 0.18, 1.0
TORSO_BENT = 0.45


def body_states(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 22, 3), metres -> (snippets, 8) indices into the values of `STATES`, 0 at rest."""
    return states_from(Measurements(joints))


def states_from(body: Measurements) -> np.ndarray:
    """Hands, pelvis and torso are judged by a snippet's mean; a raised foot and flight, being brief, by its peak."""
    wrists = body.wrists[..., UP]
    at_chest = body.mean(wrists - body.chest[:, UP, None]) > CHEST_MARGIN
    high = body.mean(wrists - body.neck[:, UP, None]) > NECK_MARGIN
    left, forward = body.travel[:, OUT], body.travel[:, FRONT]
    ways = np.stack([forward, -forward, left, -left])
    travel = np.where(ways.max(axis=0) > TRAVEL, ways.argmax(axis=0) + 1, 0)
    return np.column_stack(
        [
            np.where(high, 2, at_chest),
            body.most(body.ankles[..., UP]) > FOOT_UP,
            np.where(body.pelvis_height < PELVIS_LOW, 1, 2 * (body.most(body.clearance) > TOES_OFF)),
            (body.turn > TURN) + 2 * (body.turn < -TURN),
            np.where(forward > FAST, STATES["travel"].index("fast"), travel),
            body.torso[:, UP] < TORSO_BENT,
        ]
    )


def plan_f1(reference: Sequence[np.ndarray], generated: Sequence[np.ndarray]) -> float:
    """F1 over all states that are not at rest, pooled over clips of (snippets, 8). Missing snippets count as rest."""
    if len(reference) != len(generated):
        raise ValueError(f"{len(reference)} reference clips cannot be compared with {len(generated)} generated ones")
    agreed = active = 0
    for wanted, got in zip(reference, generated, strict=True):
        shared = min(len(wanted), len(got))
        agreed += int(((wanted[:shared] == got[:shared]) & (wanted[:shared] != 0)).sum())
        active += int(np.count_nonzero(wanted) + np.count_nonzero(got))
    return 2 * agreed / active if active else 1.0
