"""When each family of the table fits, before its states and its least length are applied.

A clue is (snippets,) or, for a family with sides, (snippets, 2). A family without one fits whenever its states hold.
Lengths are metres, speeds metres a second and angles degrees.
"""

import numpy as np

from motionupg.body.rotations import unit
from motionupg.body.skeleton import FPS, Joint
from motionupg.describing.measurements import (
    FRONT,
    OUT,
    UP,
    Measurements,
    around,
    earlier,
    either_way,
    later,
    run_sums,
    size,
    step,
)
from motionupg.describing.states import STATES, TOES_OFF

Clues = dict[str, np.ndarray]


class Activity:
    """What the whole body is doing in each snippet, which decides how its limbs are spoken of."""

    def __init__(self, body: Measurements, states: np.ndarray) -> None:
        state = dict(zip(STATES, states.T, strict=True))
        self.hands = np.column_stack([state["left_hand"], state["right_hand"]])
        self.low, self.airborne = state["level"] == 1, state["level"] == 2
        self.bent, self.travel, self.turn = state["bend"] > 0, state["travel"], state["turn"]
        self.travelling = self.travel > 0
        self.striding = self.travelling & (earlier(self.travelling) | later(self.travelling))
        # Postures are measured from the feet, so that a bed or a misjudged floor does not hide them.
        self.over_feet = body.pelvis_height - body.mean(body.ankles[..., UP].min(axis=1))
        over_knees = body.pelvis_height - body.mean(body.knees[..., UP].min(axis=1))
        self.lying = (np.abs(body.torso[:, UP]) < 0.25) & (self.over_feet < 0.3) & (over_knees < 0.2)

        self.toe_speeds = body.speeds[:, [Joint.LEFT_FOOT, Joint.RIGHT_FOOT]]
        self.foot_lead = body.ankles[:, 0] - body.ankles[:, 1]
        height = body.pelvis[:, UP]
        # Only a body in free fall accelerates downwards like this, whatever it took off from.
        falling = earlier(step(step(height))) * FPS**2 < -6.5
        self.unsupported = falling & (self.toe_speeds.min(axis=1) > 0.25) & (body.clearance > 0.04)
        self.flying = body.most(self.unsupported)
        self.rise = body.most(height) - body.least(height)

        lift = either_way(-self.foot_lead[:, UP])
        self.other_foot_up = body.least(lift) > 0.08
        swapping = around(body.most(lift) > 0.08).all(axis=1)
        self.alternating = swapping & (body.retraced(self.foot_lead[:, UP]) > 0.12)
        self.hopping = (self.flying & ~self.low & ~self.bent & ~swapping)[:, None] & self.other_foot_up
        self.hopping &= around(self.other_foot_up.astype(int)) > 1

        level_feet = (np.abs(self.foot_lead[:, UP]) < 0.15) & (np.abs(self.foot_lead[:, FRONT]) < 0.35)
        two_footed = body.mean(level_feet) > 0.75
        soaring = body.most(self.unsupported & earlier(self.unsupported) & (body.clearance > TOES_OFF))
        takeoff = soaring & ((two_footed & (self.rise > 0.08)) | (self.rise > 0.22))
        self.jumping = self.airborne & around(takeoff) & ~self.hopping.any(axis=1)
        self.bouncing = self.flying & two_footed & (self.rise > 0.08) & ~around(self.jumping) & ~self.alternating

        springy = self.flying & ~self.jumping & ~self.bouncing & ~self.hopping.any(axis=1) & self.alternating
        self.running = (around(springy.astype(int)) > 1) | (self.travel == STATES["travel"].index("fast"))
        self.on_platform = (
            self.airborne & ~self.jumping & (body.most(body.clearance * (self.toe_speeds.min(axis=1) < 0.3)) > 0.1)
        )
        self.settled = ~(self.striding | self.running | self.low | self.airborne | self.bent)


def whole_body_clues(body: Measurements, doing: Activity) -> Clues:
    return _travel(body, doing) | _turns(body, doing) | _levels(body, doing) | _torso(body, doing)


def _travel(body: Measurements, doing: Activity) -> Clues:
    stepping = (body.most(doing.toe_speeds.max(axis=1)) > 0.6) & (body.pelvis_height > 0.5)
    stepping &= ~doing.jumping & ~doing.hopping.any(axis=1) & ~doing.bouncing
    forward = doing.travel == STATES["travel"].index("forward")
    ahead = forward | (doing.travel == STATES["travel"].index("fast"))
    pace = run_sums(body.travel[:, FRONT], forward) / np.maximum(run_sums(forward, forward), 1)
    walking = stepping | (earlier(stepping) & later(stepping) & ~doing.jumping)
    return {
        **dict.fromkeys(("leap", "jump_forward", "jump_backward", "jump_sideways"), doing.jumping),
        **dict.fromkeys(("walk", "walk_backward"), walking),
        **dict.fromkeys(("step_forward", "step_backward", "sidestep"), stepping),
        "jog": (around(doing.running) | (run_sums(doing.running, ahead) > run_sums(ahead, ahead) / 2)) & stepping,
        "jog_backward": doing.running,
        "crawl": _on_all_fours(body, doing) & doing.striding,
        "walk_slowly": walking & (pace < 0.33),
        "walk_briskly": walking & (pace > 0.72),
        "jog_in_place": doing.running,
        "march": doing.alternating & (doing.turn == 0) & ~doing.low,
        "stand_still": (body.mean(body.speeds).max(axis=1) < 0.15) & doing.settled & ~_seated(body),
        "in_place": (size(body.travel) < 0.1) & doing.settled & ~_seated(body),
    }


def _turns(body: Measurements, doing: Activity) -> Clues:
    turning = [doing.turn == 1, doing.turn == 2]
    total = np.abs(sum(run_sums(body.turn, way) for way in turning))
    rate = total / np.maximum(sum(run_sums(way, way) for way in turning), 1)
    return {
        "spin": (total > 4.7) & (rate > 1.0),
        "turn_around": (total > 2.4) & (total < 4.0) & (rate > 0.6),
        "veer": (either_way(body.turn) > 0.13) & (body.travel[:, FRONT, None] > 0.25),
    }


def _on_all_fours(body: Measurements, doing: Activity) -> np.ndarray:
    hands_down = body.mean(body.wrists[..., UP].max(axis=1)) < 0.3
    return doing.low & ~doing.lying & hands_down & (body.mean(body.knees[..., UP].min(axis=1)) < 0.25)


def _seated(body: Measurements) -> np.ndarray:
    """Level thighs, and a pelvis that is too far back for the feet to carry, or too steady."""
    ahead = body.mean(body.ankles[..., FRONT].min(axis=1))
    thighs = body.mean((body.hips - body.knees)[..., UP].max(axis=1))
    resting = (body.mean(body.speeds[:, Joint.PELVIS]) < 0.06) & (body.torso[:, UP] > 0.42)
    off_balance = ahead - 0.4 * body.torso[:, FRONT] > 0.15
    return (thighs < 0.26) & (body.torso[:, UP] > 0.3) & (off_balance | (resting & (body.pelvis_height > 0.42)))


def _levels(body: Measurements, doing: Activity) -> Clues:
    kneeling = (body.mean(body.knees[..., UP].min(axis=1)) < 0.14) & (body.pelvis_height > 0.25)
    kneeling &= body.torso[:, UP] > 0.3
    held = {
        "lie": doing.lying,
        "all_fours": _on_all_fours(body, doing),
        "sit_floor": (body.mean(body.speeds[:, Joint.PELVIS]) < 0.6)
        & (doing.over_feet < 0.2)
        & (body.pelvis_height < 0.38)
        & (body.torso[:, UP] > 0.25)
        & ~kneeling,
        "kneel": kneeling & (earlier(kneeling) | later(kneeling)),
        "sit": _seated(body),
    }
    seated = held["sit"]
    # The crouch on the way into or out of a posture belongs to it.
    for posture in ("kneel", "sit"):
        held[posture] = around(held[posture] & doing.low)
    held["sit"] |= run_sums(seated, doing.low) > run_sums(doing.low, doing.low) / 3
    under = body.mean(size(body.ankles[..., ::2]).min(axis=1)) < 0.5
    climb = around(body.travel[:, UP]) * (doing.on_platform & around(doing.travelling))
    was_low = earlier(doing.low) & earlier(earlier(doing.low))
    rising = was_low & ~doing.low & (body.pelvis_height - earlier(earlier(body.pelvis_height)) > 0.15)
    return held | {
        "crouch": under & (body.mean(body.clearance) < 0.2) & (body.torso[:, UP] > -0.1),
        "jump": doing.jumping,
        "climb_up": climb > 0.15,
        "climb_down": climb < -0.15,
        "elevated": doing.on_platform,
        "get_up": rising & ~later(doing.low) & ~later(doing.jumping),
        "perch": seated & ~around(doing.low) & ~doing.travelling,
        "bounce": doing.bouncing,
        "hop": doing.hopping,
    }


def _torso(body: Measurements, doing: Activity) -> Clues:
    left, up, forward = body.torso.T
    sideways = either_way(left)
    hips, shoulders = (pair[:, 0] - pair[:, 1] * (-1, 1, 1) for pair in (body.hips, body.shoulders))
    twist = np.degrees(np.arctan2(hips[:, FRONT], hips[:, OUT]) - np.arctan2(shoulders[:, FRONT], shoulders[:, OUT]))
    head, neck = body.mean(body.head - body.neck), body.mean(body.neck - body.chest)
    nod = np.degrees(np.arctan2(head[:, FRONT], head[:, UP]) - np.arctan2(neck[:, FRONT], neck[:, UP]))
    # The head is a single bone that slants forwards, so turning it and tilting it look alike.
    aside = either_way(unit(head)[:, OUT] - unit(neck)[:, OUT])
    steady = ~(doing.bent | doing.running)
    return {
        "bend_sideways": sideways > np.maximum(np.abs(forward), 0.15)[:, None],
        "bend_backward": forward < -0.15,
        "bend_down": around(up < 0.15) & (forward > 0),
        "bend_forward": forward > 0.1,
        "lean_sideways": (sideways > 0.11) & ~doing.running[:, None],
        "lean_backward": (forward < -0.16) & ~doing.low,
        "lean_forward": (forward > 0.19) & ~doing.running & ~doing.low,
        "upright": (up > 0.5) & (body.pelvis_height > 0.85),
        "twist": (either_way(body.mean(twist)) > 25) & (steady & ~doing.striding)[:, None],
        "look_down": (nod > 70) & steady,
        "look_up": (nod < 0) & (head[:, FRONT] < 0) & steady,
        "head_sideways": (aside > 0.4) & (steady & ~around(doing.turn > 0))[:, None],
    }
