import numpy as np
import poses
import pybvh
import pytest
from handed import grasping, rig_with_fingers

from motionupg.body.skeleton import FINGERS, HAND_JOINT_NAMES, WRISTS
from motionupg.formats.take import RigOptions, import_bvh
from motionupg.motion.motion import Motion

BODY = poses.walking(1)
JOINTS = grasping(BODY)
SHUFFLED = ("ring", "thumb", "index", "pinky", "middle")
NAMES = {
    "mixamo": lambda side, finger, k: f"mixamorig:{side}Hand{finger.title()}{k}",
    "unreal": lambda side, finger, k: f"{finger}_{f'{k:02}' if k else 'metacarpal'}_{side[0].lower()}",
    "vrm": lambda side, finger, k: f"J_Bip_{side[0]}_{finger.title().replace('Pinky', 'Little')}{k}",
    "meaningless": lambda side, finger, k: f"n{len(side)}{SHUFFLED.index(finger)}{k}",
}


def load(names="mixamo", hands=None, joint_map=None, **build):
    return import_bvh(rig_with_fingers(BODY, NAMES[names], **build), RigOptions(hands=hands, joint_map=joint_map))


def misses(joints):
    """(5,): each finger's greatest error from its wrist, in metres."""
    found, true = (pose[:, FINGERS] - pose[:, WRISTS, None, None] for pose in (joints, JOINTS))
    return np.linalg.norm(found - true, axis=-1).max(axis=(0, 1, 3))


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize(
    "build",
    [{}, {"segments": 4}, {"segments": 2}, {"metacarpals": True}, {"metacarpals": True, "segments": 4, "carpal": True}],
)
def test_fingers_are_found_by_name_or_by_place(names, build):
    assert misses(load(names, fingers=SHUFFLED, **build)[0]).max() < 0.002


def test_missing_fingers_follow_their_neighbours():
    joints, _ = load(fingers=("thumb", "index", "ring"))
    assert misses(joints)[[0, 3, 4]].max() < 0.002
    ring, pinky = (joints[:, last] - joints[:, last - 1] for last in (33, 30))
    np.testing.assert_allclose(ring / 0.024, pinky / 0.018, atol=1e-3)
    assert misses(load(fingers=("index", "middle", "ring", "pinky"))[0])[:4].max() < 0.002
    assert misses(load(fingers=("thumb", "index"))[0])[[0, 4]].max() < 0.002


def test_stubs_and_rigid_fingers_count_as_none_unless_hands_are_asked_for():
    assert load(fingers=("thumb", "index"), segments=1)[0].shape[1] == 22
    assert [load(still=True, hands=hands)[0].shape[1] for hands in (None, True)] == [22, 52]
    np.testing.assert_allclose(load(hands=False)[0], load()[0][:, :22], atol=1e-6)
    with pytest.raises(ValueError, match="no fingers"):
        load(fingers=(), hands=True)


def test_a_joint_map_corrects_fingers():
    take = load(joint_map={f"left_index{k}": f"LeftHandRing{k}" for k in (1, 2, 3)})[1]
    assert take.joint_map["left_index2"] == "mixamorig:LeftHandRing2"
    assert take.joint_map["right_index2"] == "mixamorig:RightHandIndex2"


@pytest.mark.parametrize("suffix", [".bvh", ".npy", ".npz"])
def test_saved_fingers_come_back_or_are_dropped_on_request(tmp_path, suffix):
    path = Motion(JOINTS).save(tmp_path / f"a{suffix}")
    np.testing.assert_allclose(Motion.load(path).joints, JOINTS, atol=1e-4)
    body = Motion.load(path, hands=False)
    assert (body.joints.shape[1], body.features.shape[1]) == (22, 263)


def miss_through_pybvh(motion, path):
    other = pybvh.read_bvh_file(motion.save(path))
    found = other.joint_positions()[:, [other.joint_names.index(name) for name in HAND_JOINT_NAMES]]
    return np.abs(found - motion.joints).max()


def test_pybvh_finds_the_saved_fingers(tmp_path):
    assert miss_through_pybvh(Motion(JOINTS).mirror(), tmp_path / "a.bvh") < 1e-4


@pytest.mark.parametrize(("name", "count"), [("bvh_test3", 52), ("jesse_dance", 22)])
def test_real_fingers_load_if_they_move_and_are_matched_without_their_names(shared, tmp_path, name, count):
    path = shared / "bvh" / f"{name}.bvh"
    assert Motion.load(path).joints.shape[1] == count
    motion = Motion.load(path, hands=True)
    assert all(
        theirs.lower() == ours.replace("_", "hand") for ours, theirs in list(motion.take.joint_map.items())[-30:]
    )
    assert miss_through_pybvh(motion, tmp_path / "a.bvh") < 1e-4
    text = path.read_text()
    for k, finger in enumerate(SHUFFLED):
        text = text.replace(f"Hand{finger.title()}", f"Q{k}")
    (tmp_path / "b.bvh").write_text(text)
    assert Motion.load(tmp_path / "b.bvh").take.fingers == motion.take.fingers


def test_real_gestures_keep_their_fingers_through_bvh(shared, tmp_path):
    motion = Motion.load(shared / "beat2/smplxflame_30/2_scott_0_1_1.npz")
    assert miss_through_pybvh(Motion(motion.joints[:200]), tmp_path / "a.bvh") < 1e-4
