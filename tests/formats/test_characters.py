from dataclasses import replace

import bvhio
import numpy as np
import poses
import pytest
from characters import STUBBY, t_pose
from rigs import CONVENTIONS, bvh_text, names_in
from scipy.spatial.transform import Rotation

from motionupg.body.footlock import lock_feet
from motionupg.body.skeleton import OFFSETS, PARENTS, Joint
from motionupg.formats.bvh import read_bvh
from motionupg.motion.motion import Motion

ARMS = [joint for joint in Joint if joint.name.endswith(("ELBOW", "WRIST"))]
FEET = [joint for joint in Joint if joint.name.endswith(("ANKLE", "FOOT"))]
SAMPLES = [
    "bvh_test1",
    "bvh_test2",
    "bvh_test3",
    "cmu_12_01_walk",
    "dataset-1_walk_normal_001",
    "jesse_dance",
    "template",
]


def found(path, names, frames):
    """The named joints' positions, as another library reads them."""
    root = bvhio.readAsHierarchy(str(path))
    joints = {joint.Name: joint for joint, _, _ in root.layout()}
    return np.array(
        [[list(joints[name].PositionWorld) for name in names] for frame in range(frames) if root.loadPose(frame)]
    )


def posed(path, names):
    bvh = read_bvh(path)
    return bvh.pose()[0][:, [bvh.rig.names.index(name) for name in names]]


def directions(joints, ends):
    bones = joints[:, ends] - joints[:, np.array(PARENTS)[ends]]
    return bones / np.linalg.norm(bones, axis=-1, keepdims=True)


def slip(joints, reference):
    def steps(values):
        return np.linalg.norm(np.diff(values[:, FEET], axis=0), axis=-1)

    return steps(joints)[steps(reference) < 1e-3]


def write_rig(path, convention="mixamo", offsets=STUBBY[:22], **style):
    path.write_text(bvh_text(t_pose(OFFSETS)[None], convention, offsets=offsets, **style))
    return path


def test_a_stubby_rig_walks_with_its_own_bones_and_its_feet_planted_on_the_floor(tmp_path):
    rig, walk = write_rig(tmp_path / "my rig.BVH"), poses.walking(2)
    out = Motion(walk).save(tmp_path / "a.bvh", rig=rig)
    joints = found(out, names_in("mixamo"), len(walk)) / 100
    assert np.allclose(poses.bone_lengths(joints), np.linalg.norm(STUBBY[1:22], axis=1), atol=1e-4)
    assert np.abs(directions(joints, ARMS) - directions(walk, ARMS)).max() < 0.01
    assert slip(joints, walk).max() < 0.001
    assert 0 < joints[:, FEET, 1].min() < 0.012
    assert joints[-1, 0, 2] == pytest.approx(0.655 * walk[-1, 0, 2], rel=0.02)
    assert out.read_text().count("JOINT") == rig.read_text().count("JOINT")


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_a_rig_of_our_own_build_gives_back_the_joints_whatever_its_names(convention, tmp_path):
    rig, motion = write_rig(tmp_path / "rig.bvh", convention, OFFSETS), poses.crawling(1)
    joints = posed(Motion(motion).save(tmp_path / "a.bvh", rig=rig), names_in(convention)) / 100
    assert np.abs(joints - motion).max() < 0.005


@pytest.mark.parametrize(
    "style",
    [
        {"own_axes": True},
        {"twists": "{}Twist"},
        {"positions": "instead"},
        {"positions": "added"},
        {"world": Rotation.from_euler("x", 90, degrees=True).as_matrix()},
        {"without": (Joint.SPINE2, Joint.LEFT_COLLAR, Joint.RIGHT_COLLAR)},
    ],
    ids=["no rest pose", "twist joints", "positions", "added positions", "z up", "fewer joints"],
)
def test_a_take_serves_as_a_rig_however_it_is_built(style, tmp_path):
    (tmp_path / "rig.bvh").write_text(bvh_text(poses.walking(2), **style))
    motion = poses.raising_hand(2)
    again = Motion.load(Motion(motion).save(tmp_path / "a.bvh", rig=tmp_path / "rig.bvh"))
    assert np.abs(again.joints - motion).max() < 0.015
    assert again.take.up == ("z" if "world" in style else "y")


def test_an_a_pose_rig_with_no_frames_keeps_its_rest_pose(tmp_path):
    offsets = OFFSETS.copy()
    offsets[ARMS] = (
        np.abs(offsets[ARMS, :1]) * np.sqrt(0.5) * np.stack([np.sign(offsets[ARMS, 0]), [-1] * 4, [0] * 4], 1)
    )
    text = write_rig(tmp_path / "rig.bvh", offsets=offsets).read_text()
    (tmp_path / "rig.bvh").write_text(text[: text.index("Frames")] + "Frames: 0\nFrame Time: 0\n")
    motion = poses.raising_hand()
    out = Motion(motion).save(tmp_path / "a.bvh", rig=tmp_path / "rig.bvh")
    assert np.abs(posed(out, names_in("mixamo")) / 100 - motion).max() < 0.005
    assert np.allclose(
        read_bvh(out).rig.offsets, read_bvh(tmp_path / "rig.bvh", or_rest_pose=True).rig.offsets, atol=1e-5
    )


@pytest.mark.parametrize("name", SAMPLES)
def test_real_rigs_take_a_real_walk_with_planted_feet(name, shared, tmp_path):
    walk = lock_feet(Motion.load(shared / "bvh/cmu_12_01_walk.bvh").joints)
    rig = shared / "bvh" / f"{name}.bvh"
    take = Motion.load(rig).take
    out = read_bvh(Motion(walk).save(tmp_path / "a.bvh", rig=rig))
    assert (out.rig.names, out.channels) == (take.bvh.rig.names, take.bvh.channels)
    joints = (out.pose()[0] @ take.axes.T * take.scale)[:, [take.match.get(joint, 0) for joint in Joint]]
    assert np.abs(directions(joints, ARMS) - directions(walk, ARMS)).max() < 0.01
    assert slip(joints, walk).max() < 0.003
    assert -0.005 < joints[:, FEET, 1].min() < 0.06


@pytest.mark.parametrize(
    ("without", "missing"),
    [
        (
            "COLLAR SHOULDER ELBOW WRIST",
            "left_shoulder, left_elbow, left_wrist, right_shoulder, right_elbow, right_wrist",
        ),
        ("LEFT_COLLAR LEFT_SHOULDER LEFT_ELBOW LEFT_WRIST", "left_shoulder, left_elbow, left_wrist"),
        ("HIP KNEE ANKLE FOOT", "left_hip, left_knee, left_ankle, right_hip, right_knee, right_ankle"),
    ],
)
def test_a_rig_that_cannot_be_matched_is_refused_with_its_missing_joints(without, missing, tmp_path):
    rig = write_rig(
        tmp_path / "rig.bvh", without=[joint for joint in Joint if joint.name.endswith(tuple(without.split()))]
    )
    with pytest.raises(ValueError, match=f"found no {missing}:"):
        Motion(poses.standing()).save(tmp_path / "a.bvh", rig=rig)


def test_only_an_edited_take_is_saved_on_its_own_rig_unless_one_is_asked_for(tmp_path):
    (tmp_path / "take.bvh").write_text(bvh_text(poses.walking(), "biped", fps=100, shift=(3, 0, 1)))
    motion, source = Motion.load(tmp_path / "take.bvh"), read_bvh(tmp_path / "take.bvh")

    def saved(**options):
        return read_bvh(motion.save(tmp_path / "a.bvh", **options))

    assert saved().rig.names[0] == "pelvis"
    assert np.allclose(saved(rig="source").values, source.values, atol=1e-6)
    motion.take = replace(motion.take, edited=True)
    assert (saved().rig.names, saved().frame_time) == (source.rig.names, 0.01)
    assert np.allclose(saved().values, source.values, atol=1e-6)
    assert saved(rig="standard").rig.names[0] == "pelvis"
    assert np.allclose(saved(unit="m").pose()[0], source.pose()[0] / 100, atol=1e-4)


def test_a_take_in_place_stays_on_its_own_rig_and_rate(tmp_path):
    (tmp_path / "take.bvh").write_text(bvh_text(poses.walking(), "unreal", fps=40))
    out = read_bvh(Motion.load(tmp_path / "take.bvh").in_place().save(tmp_path / "a.bvh", rig="source"))
    assert (out.rig.names[0], out.frame_time) == ("pelvis", 1 / 40)
    assert "thigh_l" in out.rig.names
    assert np.ptp(out.values[:, 2]) < 5


def test_a_mirrored_take_raises_the_other_hand_on_its_own_rig(tmp_path):
    (tmp_path / "take.bvh").write_text(bvh_text(poses.raising_hand(side="left"), "unreal", fps=40))
    mirrored = Motion.load(tmp_path / "take.bvh").mirror()
    out = mirrored.save(tmp_path / "a.bvh", rig="source")
    left, right, head = posed(out, ["hand_l", "hand_r", "head"])[-1, :, 1]
    assert right > head > left
    assert read_bvh(out).frame_time == 1 / 40
    assert read_bvh(mirrored.save(tmp_path / "b.bvh")).rig.names[0] == "pelvis"


def test_an_edited_take_stays_on_its_own_rig_through_a_chain_of_changes(tmp_path):
    (tmp_path / "take.bvh").write_text(bvh_text(poses.walking(), "biped"))
    motion = Motion.load(tmp_path / "take.bvh")
    motion.take = replace(motion.take, edited=True)
    changed = motion.mirror().loop(1, 3).in_place()
    path = posed(changed.save(tmp_path / "a.bvh"), ["Bip01 Pelvis"])[:, 0]
    assert len(path) == 41
    assert np.ptp(path[:, 2]) < 5
