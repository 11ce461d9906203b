"""The table of what can be said about a motion."""

from dataclasses import dataclass
from typing import NamedTuple

from motionupg.describing.states import STATES

SIDES = ("left", "right")
SHORT, IMPLIED, ATOMIC = "short", "implied", "atomic"


@dataclass(frozen=True)
class Family:
    """One statement, before a side is chosen.

    plain: its plain wording. `#` is the side; `$hand`, `$foot` and the like are the limb on that side, or both.
    says: the states that must hold. No later family speaks of those states in the same snippet, and the last family
        of each state takes what is left, so a plan says every state that is not at rest exactly once.
    weight: how likely a caption is to mention it; 0 for never.
    least: the fewest snippets in a row for which it is said.
    """

    name: str
    plain: str
    says: str = ""
    weight: float = 0.0
    least: int = 1

    @property
    def sides(self) -> tuple[str, ...]:
        return (*SIDES, "both") if "$" in self.plain else SIDES if "#" in self.plain else ("",)


F = Family
# By group: what a person who mentions one of them has thought about, and `thin` keeps or drops as a whole.
GROUPS: dict[str, tuple[Family, ...]] = {
    "travel": (
        F("leap", "leap far forward", "travel=fast level=airborne", 5),
        F("jump_forward", "jump forward", "travel=forward level=airborne", 6),
        F("jump_backward", "jump backward", "travel=backward level=airborne", 6),
        F("jump_sideways", "jump to the #", "travel=# level=airborne", 6),
        F("run", "run forward", "travel=fast", 4),
        F("jog", "jog forward", "travel=forward", 3),
        F("crawl", "crawl forward", "travel=forward", 5),
        F("walk_slowly", "walk forward slowly", "travel=forward", 1.5, 3),
        F("walk_briskly", "walk forward briskly", "travel=forward", 1.5, 2),
        F("walk", "walk forward", "travel=forward", 1.5, 2),
        F("step_forward", "step forward", "travel=forward", 0.6),
        F("move_forward", "shift forward", "travel=forward"),
        F("jog_backward", "jog backward", "travel=backward", 4, 2),
        F("walk_backward", "walk backward", "travel=backward", 3, 2),
        F("step_backward", "step back", "travel=backward", 0.8),
        F("move_backward", "shift backward", "travel=backward"),
        F("sidestep", "sidestep to the #", "travel=#", 2),
        F("move_sideways", "shift to the #", "travel=#"),
        F("jog_in_place", "jog in place", "travel=none", 3, 3),
        F("march", "step in place", "travel=none", 1, 3),
        F("stand_still", "stand still", "travel=none", 0.25, 2),
    ),
    "turn": (
        F("spin", "spin to the #", "turn=#", 4),
        F("turn_around", "turn around to the #", "turn=#", 2),
        F("turn", "turn #", "turn=#", 1.5),
        F("veer", "curve to the #", "turn=none", 1.2, 3),
    ),
    "level": (
        F("lie", "lie down", "level=low bend=bent", 6),
        F("all_fours", "on all fours", "level=low bend=bent", 3),
        F("sit_floor", "sit on the floor", "level=low", 5),
        F("kneel", "kneel", "level=low", 5),
        F("sit", "sit down", "level=low", 5),
        F("crouch", "crouch", "level=low", 4),
        F("near_floor", "body near the floor", "level=low"),
        F("jump", "jump", "level=airborne", 6),
        F("climb_up", "climb up", "level=airborne", 2),
        F("climb_down", "climb down", "level=airborne", 2),
        F("elevated", "on a raised surface", "level=airborne"),
        F("flight", "both feet off the ground", "level=airborne"),
        F("get_up", "stand up", "level=standing", 6),
        F("perch", "sit on a high seat", "", 3, 2),
        F("bounce", "bounce lightly", "level=standing", 2),
        F("hop", "hop on the # foot", "", 6),
    ),
    "bend": (
        F("bend_sideways", "bend to the #", "bend=bent", 4),
        F("bend_backward", "bend backward", "bend=bent", 2),
        F("bend_down", "bend all the way down", "bend=bent", 4),
        F("bend_forward", "bend forward", "bend=bent", 2.5),
        F("slump", "torso lowered", "bend=bent"),
        F("lean_sideways", "lean #", "bend=upright", 2, 2),
        F("lean_backward", "lean back", "bend=upright", 2, 2),
        F("lean_forward", "lean forward slightly", "bend=upright", 0.7, 3),
    ),
    "hands": (
        F("hand_over_neck", "$hand higher than the neck", "#_hand=high"),
        F("wave_high", "wave $hand up high", "#_hand=high", 8),
        F("hand_on_head", "$hand on the head", "#_hand=high", 4, 2),
        F("hand_overhead", "raise $hand overhead", "#_hand=high", 6),
        F("hand_head_high", "raise $hand to head height", "#_hand=high", 3),
        F("hand_level", "$hand level with the body", "#_hand=chest"),
        F("arm_pump", "pump $arm", "#_hand=chest"),
        F("punch", "punch with $hand", "#_hand=chest", 6),
        F("wave", "wave $hand", "#_hand=chest", 7),
        F("hand_at_face", "$hand to the face", "#_hand=chest", 3, 2),
        F("arm_out", "$arm out to the side", "#_hand=chest", 3),
        F("reach", "reach forward with $hand", "#_hand=chest", 3),
        F("hand_chest", "$hand at chest height", "#_hand=chest", 1),
        F("hand_lower", "lower $hand", "#_hand=low", 0.5),
    ),
    "feet": (
        F("foot_high", "$foot high off the floor", "#_foot=up"),
        F("kick_side", "kick $leg sideways", "#_foot=up", 8),
        F("kick", "kick with $leg", "#_foot=up", 9),
        F("leg_out", "lift $leg sideways", "#_foot=up", 4),
        F("leg_forward", "lift $leg in front", "#_foot=up", 4),
        F("knee_lift", "lift $knee", "#_foot=up", 4),
        F("leg_back", "lift $leg behind", "#_foot=up", 3),
        F("heel_up", "$heel up behind", "#_foot=up", 0.3),
        F("foot_up", "lift $foot", "#_foot=up", 1),
        F("kick_low", "low kick with $foot", "#_foot=down", 3),
    ),
    "arm details": (
        F("clap", "clap", "", 6, 2),
        F("arms_crossed", "cross the arms", "", 3, 3),
        F("hands_together", "hands together", "", 1.5, 3),
        F("hand_on_hip", "$hand on the hip", "#_hand=low", 2, 3),
        F("hand_behind", "$hand behind the back", "#_hand=low", 2, 3),
        F("arm_swing", "swing $arm", "#_hand=low", 1, 3),
        F("elbow_bent", "bend $elbow", "#_hand=low", 0.5, 4),
    ),
    "leg details": (
        F("balance", "stand on the # foot", "", 3, 2),
        F("knees_bent", "bend the knees", "level=standing", 1, 3),
        F("feet_apart", "feet wide apart", "", 0.6, 4),
    ),
    "torso and head details": (
        F("twist", "twist the torso #", "", 2, 2),
        F("look_down", "look down", "", 0.7, 4),
        F("look_up", "look up", "", 1.5, 3),
        F("head_sideways", "look to the #", "", 1, 3),
    ),
    # A plain plan leaves these unsaid, but people do say them ("and keep the right arm down").
    IMPLIED: (
        F("arm_down", "$arm down", "#_hand=low", 0, 2),
        F("in_place", "stay in place", "travel=none", 0, 3),
        F("upright", "stay upright", "level=standing bend=upright", 0, 3),
    ),
    # The paper's operators, and contacts. Only a detailed plan has them.
    ATOMIC: (
        F("elbow_sharp", "$elbow bent more than 90 degrees", least=2),
        F("elbow_partly", "$elbow partly bent", least=2),
        F("elbow_straight", "$arm straight", least=2),
        F("knee_sharp", "$knee bent more than 90 degrees"),
        F("knee_partly", "$knee partly bent", least=2),
        F("knee_straight", "$leg straight", least=2),
        F("hip_sharp", "$thigh folded toward the torso"),
        F("wrists_close", "wrists close together"),
        F("knees_close", "knees close together", least=2),
        F("ankles_close", "ankles close together", least=2),
        F("wrist_at_head", "$wrist close to the head"),
        F("wrist_at_knee", "$wrist close to a knee"),
        F("wrist_at_ankle", "$wrist close to an ankle"),
        F("wrist_at_elbow", "$wrist close to the opposite elbow"),
        F("wrist_at_shoulder", "$wrist close to the opposite shoulder"),
        F("wrist_above", "# wrist nearly above the % wrist"),
        F("ankle_above", "# ankle nearly above the % ankle"),
        F("knee_above", "# knee nearly above the % knee"),
        F("foot_ahead", "# foot ahead of the % foot", least=2),
        F("foot_planted", "$foot planted", least=2),
        F("knee_grounded", "$knee on the floor"),
        F("hand_grounded", "$hand on the floor"),
    ),
}


class Kind(NamedTuple):
    """A family on one side. `states` holds (column, value) pairs of `body_states`."""

    family: Family
    side: str
    group: str
    tier: str
    states: tuple[tuple[int, int], ...]
    rank: int


def kind_name(family: str, side: str) -> str:
    return f"{family}_{side}" if side else family


def _states(family: Family, side: str) -> tuple[tuple[int, int], ...]:
    if side == "both":
        return _states(family, "left") + _states(family, "right")
    pairs = (claim.split("=") for claim in family.says.replace("#", side).split())
    return tuple((list(STATES).index(state), STATES[state].index(value)) for state, value in pairs)


KINDS = {
    kind_name(family.name, side): Kind(
        family, side, group, group if group in (IMPLIED, ATOMIC) else SHORT, _states(family, side), rank
    )
    for rank, (group, family) in enumerate((group, family) for group in GROUPS for family in GROUPS[group])
    for side in family.sides
}
