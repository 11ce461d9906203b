import json

import numpy as np
import poses
import pybvh
import pytest
from rigs import CONVENTIONS, bvh_text, names_in
from scipy.spatial.transform import Rotation

from motionupg.body.rotations import turn_about_y
from motionupg.body.skeleton import BONE_LENGTHS, JOINT_NAMES, OFFSETS, Joint
from motionupg.formats.bvh import parse_bvh, write_bvh
from motionupg.formats.bvh_export import joints_to_bvh
from motionupg.formats.take import RigOptions, import_bvh, load_take

Z_UP = Rotation.from_euler("x", 90, degrees=True).as_matrix()
FEET = [Joint.LEFT_FOOT, Joint.RIGHT_FOOT]
WALK = poses.walking(2)


def load(text, **options):
    return import_bvh(parse_bvh(text), RigOptions(**options))


def error(joints, expected):
    return np.linalg.norm(joints - expected, axis=-1).max()


@pytest.mark.parametrize("twists", [None, "{}Twist", "{}.001"])
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_every_naming_convention_gives_back_the_motion(convention, twists):
    joints, take = load(bvh_text(WALK, convention, twists=twists))
    assert error(joints, WALK) < 0.005
    assert len(take.joint_map) == 19
    assert take.joint_map.items() <= dict(zip(JOINT_NAMES, names_in(convention), strict=True)).items()


@pytest.mark.parametrize(
    "style",
    [{"own_axes": True}, {"positions": "instead"}, {"positions": "added"}, {"shift": (4, -0.7, 9)}],
    ids=str,
)
def test_the_way_that_a_rig_is_built_does_not_change_the_motion(style):
    assert error(load(bvh_text(WALK, **style))[0], WALK) < 0.005


def test_a_rig_that_moves_by_positions_alone_still_turns():
    joints = poses.turning(degrees=40)
    assert error(load(bvh_text(joints, positions="only"))[0], joints) < 0.05


@pytest.mark.parametrize("unit", [1, 0.01, 0.001, 0.0254])
@pytest.mark.parametrize(
    ("up", "turn"), [("y", (0, 130, 0)), ("z", (90, 0, 70)), ("-y", (180, 0, 0)), ("x", (0, 0, -90))]
)
def test_unit_up_axis_and_facing_are_worked_out(unit, up, turn):
    joints, take = load(bvh_text(WALK, unit=unit, world=Rotation.from_euler("xyz", turn, degrees=True).as_matrix()))
    assert (take.unit, take.up) == (unit, up)
    assert error(joints, WALK) < 0.005


def test_the_take_says_where_a_point_of_the_file_lies_in_the_motion():
    joints, take = load(bvh_text(turn_about_y(WALK, 1), world=Z_UP, shift=(2, 3, 0.3)))
    ankle = take.bvh.pose()[0][:, take.match[Joint.LEFT_ANKLE]]
    placed = turn_about_y(take.scale * ankle @ take.axes.T - take.origin, -take.heading)
    assert error(placed, joints[:, Joint.LEFT_ANKLE]) < 0.005
    assert take.floor == pytest.approx(30, abs=0.3)


@pytest.mark.parametrize(
    "joints",
    [poses.crawling(), poses.lying(), poses.pose(40, {Joint.PELVIS: (0, 0, np.linspace(0, 720, 40))})],
    ids=["crawling", "lying", "cartwheeling"],
)
def test_someone_who_does_not_stand_still_loads_the_right_way_up(joints):
    loaded, take = load(bvh_text(joints))
    assert take.up == "y"
    trunks = [clip[:, Joint.NECK, 1] - clip[:, Joint.PELVIS, 1] for clip in (loaded, joints)]
    assert np.allclose(*trunks, atol=0.01)


@pytest.mark.parametrize(
    "without",
    [FEET, [Joint.SPINE1, Joint.SPINE2], [Joint.LEFT_COLLAR, Joint.RIGHT_COLLAR], [Joint.NECK, Joint.HEAD]],
    ids=["toes", "spine", "collars", "head"],
)
def test_missing_joints_are_filled_in(without):
    joints = poses.turning(2) if without == FEET else WALK
    assert error(load(bvh_text(joints, without=without))[0], joints) < 0.01


def test_a_flat_foot_stays_flat_whatever_the_slope_of_the_rigs_foot():
    offsets = OFFSETS.copy()
    offsets[FEET] = [0, -0.09, 0.13]
    assert error(load(bvh_text(WALK, offsets=offsets))[0], WALK) < 0.005


def test_wide_hips_and_narrow_shoulders_leave_pelvis_and_chest_their_shape():
    offsets = OFFSETS.copy()
    offsets[[Joint.LEFT_HIP, Joint.RIGHT_HIP], 0] *= 2
    offsets[[Joint.LEFT_COLLAR, Joint.RIGHT_COLLAR], 0] /= 3
    trunk = [Joint.LEFT_HIP, Joint.RIGHT_HIP, Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]
    assert error(load(bvh_text(WALK, offsets=offsets))[0][:, trunk], WALK[:, trunk]) < 0.01


def test_a_nod_of_the_head_joint_alone_moves_our_head():
    bvh = parse_bvh(bvh_text(poses.standing()))
    head = bvh.rig.names.index("mixamorig:Head")
    bvh.values[20:, sum(map(len, bvh.channels[:head])) + 2] = 40
    expected = poses.pose(1, {Joint.NECK: (40, 0, 0)})
    assert error(import_bvh(bvh, RigOptions())[0][-1], expected[0]) < 0.005


def test_a_left_handed_file_keeps_left_on_the_left():
    joints = poses.raising_hand(side="left")
    bvh = parse_bvh(bvh_text(joints))
    bvh.rig.offsets[:, 2] *= -1
    bvh.values[:, [name in ("Zposition", "Xrotation", "Yrotation") for node in bvh.channels for name in node]] *= -1
    assert error(import_bvh(bvh, RigOptions())[0], joints) < 0.005


def test_a_t_pose_in_frame_0_is_dropped_unless_it_is_asked_for():
    t_pose = poses.pose(1, {Joint.LEFT_SHOULDER: (0, 0, 0), Joint.RIGHT_SHOULDER: (0, 0, 0)})
    text = bvh_text(np.concatenate([t_pose, WALK]))
    assert error(load(text)[0], WALK) < 0.005
    assert len(load(text, first_frame="keep")[0]) == 41
    assert len(load(bvh_text(WALK), first_frame="drop")[0]) == 39


@pytest.mark.parametrize(("frames", "depth"), [(slice(30, 31), 0.3), (slice(0, 15), 1.0)], ids=["glitch", "lost start"])
def test_frames_under_the_floor_do_not_make_the_rest_float(frames, depth):
    joints = poses.walking()
    joints[frames, :, 1] -= depth
    loaded = load(bvh_text(joints))[0]
    assert error(loaded[40:], joints[40:]) < 0.005
    assert loaded[..., 1].min() > -1e-6


def test_a_dipping_toe_is_tipped_up_and_the_body_stays_down():
    joints = poses.pose(40, {Joint.LEFT_ANKLE: (np.where(np.arange(40) > 25, 45, 0), 0, 0)})
    loaded = load(bvh_text(joints))[0]
    assert joints[..., 1].min() < -0.05 < -1e-6 < loaded[..., 1].min()
    assert error(loaded[:, Joint.PELVIS], joints[:, Joint.PELVIS]) < 0.005


def test_a_take_spent_mostly_on_a_box_keeps_the_floor_below_it():
    joints = poses.standing(8)
    joints[..., 1] += 0.4 * poses.ease(poses.clock(8), 1, 2)[:, None]
    assert error(load(bvh_text(joints))[0], joints) < 0.005


def test_overrides_replace_what_would_be_worked_out():
    text = bvh_text(poses.standing(), fps=40)
    assert len(load(text)[0]) == 20
    assert len(load(text.replace("0.025000", "0"), fps=10)[0]) == 79
    assert load(text, floor=-50)[0][:, FEET, 1] == pytest.approx(0.508, abs=0.002)
    assert load(text, up="Z")[0][:, Joint.HEAD, 1].max() < 0.4
    assert load(text, unit="0.012")[1].unit == 0.012


def test_a_joint_map_settles_sides_that_the_names_get_wrong(tmp_path):
    joints = poses.raising_hand(side="left")
    text = bvh_text(joints).replace("LeftHand", "A").replace("RightHand", "LeftHand").replace(":A", ":RightHand")
    path = tmp_path / "map.json"
    path.write_text(json.dumps({"Left Wrist": "righthand", "right_wrist": "mixamorig:LeftHand"}), "utf-8-sig")
    assert error(load(text)[0], joints) > 0.5
    assert error(load(text, joint_map=path)[0], joints) < 0.005


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"up": "w"}, "up must be"),
        ({"unit": "furlong"}, "unit must be"),
        ({"unit": "m"}, "legs would be 82"),
        ({"fps": 0}, "fps must be"),
        ({"floor": float("nan")}, "floor must be"),
        ({"first_frame": "maybe"}, "first_frame must be"),
        ({"joint_map": {"tail": "Hips"}}, "'tail' is not one of pelvis"),
        ({"joint_map": {"head": "Skull"}}, "no joints of that name"),
        ({"joint_map": {"head": "Neck", "neck": "Neck"}}, "twice"),
        ({"joint_map": ["head"]}, "must pair"),
        ({"joint_map": "nowhere.json"}, "does not exist"),
    ],
)
def test_a_bad_override_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        load(bvh_text(WALK[:3]), **options)


def test_takes_with_no_frame_rate_no_arms_or_no_end_are_refused():
    with pytest.raises(ValueError, match="Frame Time of 0"):
        load(bvh_text(WALK[:3]).replace("0.050000", "0"))
    with pytest.raises(ValueError, match="no pair of arms"):
        load(bvh_text(WALK[:3], without=[joint for joint in Joint if joint > Joint.HEAD]))
    with pytest.raises(ValueError, match="too long"):
        load(bvh_text(poses.standing(181), fps=1))


SAMPLES = {
    "bvh_test1": ("z", 0.0254, 50, "LeftHand"),
    "bvh_test2": ("y", 0.01, 11, "LeftWrist"),
    "bvh_test3": ("z", 0.0254, 17, "LeftHand"),
    "cmu_12_01_walk": ("y", 0.0564, 88, "LeftHand"),
    "jesse_dance": ("y", 0.01, 100, "LeftHand"),
    "dataset-1_walk_normal_001": ("y", 0.01, 130, "Hand_L"),
    "template": ("y", 1, 240, "LeftHand"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_real_rig_loads_upright_on_the_floor_with_left_on_the_left(shared, tmp_path, name):
    joints, take = load_take(shared / "bvh" / f"{name}.bvh", RigOptions(hands=False))
    assert (take.up, round(take.unit, 4), len(joints), take.joint_map["left_wrist"]) == SAMPLES[name]
    assert np.abs(poses.bone_lengths(joints) - BONE_LENGTHS[1:]).max() < 1e-5
    assert 1.4 < np.median(joints[:, Joint.HEAD, 1]) < 1.7
    assert -1e-6 < joints[:, FEET, 1].min() < 0.015
    assert np.allclose(joints[0, Joint.PELVIS, ::2], 0, atol=1e-6)
    assert joints[0, Joint.LEFT_SHOULDER, 0] - joints[0, Joint.RIGHT_SHOULDER, 0] > 0.25
    left = joints[:, Joint.LEFT_HIP] - joints[:, Joint.RIGHT_HIP]
    toes = (joints[:, FEET] - joints[:, [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]]).sum(axis=1)
    assert np.median(np.cross(toes, left)[:, 1]) > 0

    write_bvh(joints_to_bvh(joints), tmp_path / "saved.bvh")
    other = pybvh.read_bvh_file(tmp_path / "saved.bvh")
    assert error(other.joint_positions()[:, [other.joint_names.index(name) for name in JOINT_NAMES]], joints) < 1e-4


@pytest.mark.parametrize("name", SAMPLES)
def test_each_real_rig_is_matched_the_same_without_its_names(shared, name):
    named = load_take(shared / "bvh" / f"{name}.bvh")[1]
    text = (shared / "bvh" / f"{name}.bvh").read_text()
    for node, joint in sorted(enumerate(named.bvh.rig.names), key=lambda pair: -len(pair[1])):
        text = text.replace(f" {joint}\n", f" n{node}\n") if joint else text
    nameless = load(text)[1]
    assert nameless.joint_map["left_wrist"].startswith("n")
    assert nameless.match | {Joint.HEAD: 0} == named.match | {Joint.HEAD: 0}


@pytest.mark.parametrize(("name", "cause"), [("dog_quad_walkrun_001", "four-legged"), ("rotation_first_root", "legs")])
def test_real_rigs_that_are_not_people_are_refused(shared, name, cause):
    with pytest.raises(ValueError, match=f"not a humanoid.*{cause}"):
        load_take(shared / "bvh" / f"{name}.bvh")
