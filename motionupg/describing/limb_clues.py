"""When each family about arms and legs fits. Shapes and units are those of `clues`."""

import numpy as np

from motionupg.body.skeleton import FPS, Joint
from motionupg.describing.clues import Activity, Clues
from motionupg.describing.measurements import FRONT, OUT, UP, Measurements, around, earlier, later, size, step
from motionupg.describing.states import FOOT_UP


def arm_clues(body: Measurements, doing: Activity) -> Clues:
    arms = body.wrists - body.shoulders
    out, up, front = body.mean(arms).transpose(2, 0, 1)
    elbows = body.mean(body.elbow_angles)
    stooped = (doing.lying | (body.torso[:, UP] < 0.3))[:, None]
    settled = doing.settled[:, None]
    gap = size(body.local[:, Joint.LEFT_WRIST] - body.local[:, Joint.RIGHT_WRIST])
    clap = (body.least(gap) < 0.17) & (body.retraced(gap) > 0.2) & (body.most(gap) - body.least(gap) > 0.08)
    clap &= (
        (body.least(step(gap)) * FPS < -0.9)
        & ~(doing.running | doing.low)
        & (front.min(axis=1) > 0.1)
        & (np.abs(up[:, 0] - up[:, 1]) < 0.1)
    )

    forearms = body.wrists - body.elbows
    sway, thrust = body.retraced(arms[..., OUT]), body.retraced(arms[..., FRONT])
    wave = (sway > 0.12) & (sway > 0.8 * thrust) & (body.mean(forearms[..., UP]) > 0.13) & (up > -0.02) & (out > 0)
    wave &= ~around(clap)[:, None] & ~stooped
    wave &= earlier(wave) | later(wave)

    # A punch shoots the hand away from the shoulder, on the level, until the arm is nearly straight.
    span = np.hypot(arms[..., OUT], arms[..., FRONT])
    extending = (step(size(arms)) * FPS > 1.0) & (step(span) * FPS > 1.4) & (arms[..., FRONT] > 0.12)
    struck = (span > 0.4) & (np.abs(arms[..., UP]) < 0.2) & (arms[..., FRONT] > 0.25)
    punch = body.most(struck & (earlier(extending) | earlier(earlier(extending))))
    punch &= (
        around(body.least(body.elbow_angles) < 80) & ~around(body.most(arms[..., UP]) > 0.3) & ~doing.striding[:, None]
    )

    at_head = body.mostly(size(body.wrists - body.head[:, None] * [[1, 1, 1], [-1, 1, 1]]) < 0.22)
    wide, ahead = (out > 0.3) & (out > front), (front > 0.36) & (front > out)
    raised = doing.hands > 0
    lowered = ~raised & earlier(raised) & earlier(earlier(raised)) & (earlier(earlier(up)) - up > 0.2)
    lowered &= ~(around(doing.running) | doing.bent | earlier(doing.bent))[:, None]
    hanging = (up < -0.42) & ~stooped

    hand = body.mean(body.wrists - body.pelvis[:, None])
    akimbo = (body.mean(body.elbows[..., OUT]) - hand[..., OUT] > 0.08) & (elbows < 125)
    at_waist = (hand[..., OUT] > 0.08) & (hand[..., OUT] < 0.28) & (np.abs(hand[..., FRONT]) < 0.13)
    return {
        "hand_over_neck": stooped,
        "hand_level": stooped,
        "wave_high": wave,
        "hand_on_head": at_head,
        "hand_overhead": around(body.mean(body.wrists[..., UP] - body.neck[:, UP, None]) > 0.22),
        "arm_pump": around(doing.running)[:, None] & ~wide,
        "punch": punch,
        "wave": wave,
        "hand_at_face": at_head,
        "arm_out": around(wide) & (out > 0.2),
        "reach": around(ahead) & (front > 0.28),
        "hand_lower": lowered | earlier(lowered),
        "clap": clap,
        "arms_crossed": (hand[..., OUT].sum(axis=1) < -0.06)
        & (hand[..., OUT].max(axis=1) < 0.02)
        & (elbows.max(axis=1) < 110)
        & (front.max(axis=1) < 0.3),
        "hands_together": body.mostly(gap < 0.13) & ~around(clap),
        "hand_on_hip": akimbo & at_waist & (hand[..., UP] > -0.06) & ~stooped,
        "hand_behind": (hand[..., FRONT] < -0.1) & (hand[..., OUT] < 0.14) & ~stooped,
        "arm_swing": (thrust > 0.35) & (elbows > 125) & settled,
        "elbow_bent": (elbows < 95) & settled,
        "arm_down": hanging,
    }


def leg_clues(body: Measurements, doing: Activity) -> Clues:
    legs = body.ankles - body.hips
    out, front = legs[..., OUT], legs[..., FRONT]
    up = body.ankles[..., UP] > FOOT_UP
    straight = body.knee_angles > 125
    sideways = up & straight & (out > 0.4) & (out > np.abs(front))
    ahead = up & straight & (front > 0.3)
    speed = body.speeds[:, [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]]
    quick = around(body.most(speed) > 3.2)
    is_out, is_ahead = body.most(sideways), body.most(ahead)
    both_up = body.most(up[:, 0] & up[:, 1])
    carried = doing.on_platform | doing.lying | (body.pelvis_height < 0.4) | (doing.jumping & both_up)
    swung = (body.ankles[..., UP] > 0.25) & straight & (front > 0.35) & (speed > 2)
    planted = body.mean(doing.toe_speeds) < 0.25
    apart = body.least(body.ankles[..., OUT].sum(axis=1)) > 0.55
    return {
        "foot_high": carried,
        "kick_side": is_out & quick,
        "kick": is_ahead & quick,
        "leg_out": is_out,
        "leg_forward": is_ahead,
        "knee_lift": body.most(up & ((body.hips - body.knees)[..., UP] < 0.2)) & ~doing.running[:, None],
        "leg_back": body.most(up & straight & (front < -0.4)) & ~(doing.striding | doing.running)[:, None],
        "heel_up": body.most(up & (front < -0.1)),
        "kick_low": body.most(swung) & ~around(body.most(up)) & ~(doing.running | doing.low | doing.airborne)[:, None],
        "balance": doing.other_foot_up & planted & ~(doing.low | doing.on_platform | doing.travelling)[:, None],
        "knees_bent": (body.mean(body.knee_angles).max(axis=1) < 130) & ~doing.striding & ~around(doing.flying),
        "feet_apart": apart & planted.all(axis=1) & ~doing.low,
    }
