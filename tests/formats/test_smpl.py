import numpy as np
import poses
import pytest
from handed import grasping, grasping_rotations
from scipy.spatial.transform import Rotation

from motionupg.body.kinematics import chain_bones
from motionupg.body.skeleton import FINGERS, HAND_OFFSETS, WRISTS, Joint
from motionupg.body.transforms import resample, start_at_origin
from motionupg.formats.body_model import load_body_model
from motionupg.formats.smpl import positions_to_joints, smpl_to_joints
from motionupg.motion.motion import Motion

JOINTS = grasping()
TRANS, MATRICES = grasping_rotations(poses.walking(2))
Z_UP = Rotation.from_euler("x", 90, degrees=True).as_matrix()
FEET = [Joint.LEFT_FOOT, Joint.RIGHT_FOOT]


def vectors(matrices):
    return Rotation.from_matrix(matrices.reshape(-1, 3, 3)).as_rotvec().reshape(matrices.shape[:3])


def with_face(values, axis=1):
    return np.insert(values, [22] * 3, 0.3, axis=axis)


def distance(first, second):
    return np.linalg.norm(first - second, axis=-1)


POSES = vectors(MATRICES)
EXPECTED = smpl_to_joints(POSES, TRANS, 20)


@pytest.fixture
def body_model(tmp_path):
    """Our own skeleton in the layout of an SMPL-X file. The first beta lengthens the shins."""
    template = with_face(chain_bones(HAND_OFFSETS[None])[0], axis=0)
    directions = np.zeros((55, 3, 20))
    directions[[7, 8, 10, 11], 1, 0] = -0.1
    directions[..., 10:] = 1
    order, path = np.random.default_rng(0).permutation(55), tmp_path / "SMPLX_NEUTRAL.npz"
    np.savez(
        path, v_template=template[order], shapedirs=directions[order], J_regressor=np.eye(55)[:, order],
        hands_meanl=POSES[9, 22:37].ravel(), hands_meanr=POSES[9, 37:].ravel(), joint2num=np.array({"Pelvis": 0}),
    )  # fmt: skip
    return path


def test_the_generic_body_gives_about_the_motion_that_the_rotations_came_from():
    assert distance(EXPECTED, JOINTS).mean() < 0.05
    assert -1e-6 < EXPECTED[:, FEET, 1].min() < 0.015


def test_every_member_of_the_family_and_every_spelling_gives_the_same_body():
    for same in (MATRICES, with_face(POSES), with_face(POSES).reshape(-1, 165), POSES[:, :24], POSES[:, :22]):
        joints = smpl_to_joints(same, TRANS, 20)
        assert joints.shape[1] == (22 if same.shape[1] < 52 else 52)
        np.testing.assert_allclose(joints, EXPECTED[:, : joints.shape[1]], atol=1e-5)


def test_hands_that_never_move_are_left_out():
    rigid = POSES.copy()
    rigid[:, 22:] = POSES[7, 22:]
    assert [smpl_to_joints(rigid, TRANS, 20, hands=hands).shape[1] for hands in (None, True)] == [22, 52]


def test_a_users_body_model_gives_its_own_skeleton_shape_and_mean_hand(body_model):
    stored = POSES.copy()
    stored[:, 22:] -= POSES[9, 22:]
    joints = smpl_to_joints(with_face(stored), TRANS, 20, mean_hands=True, body_model=body_model)
    assert distance(joints, JOINTS).max() < 0.01
    offsets = load_body_model(body_model).offsets([2] + [0] * 9 + [5] * 290)
    np.testing.assert_allclose(offsets - HAND_OFFSETS, np.isin(range(52), [7, 8])[:, None] * [0, -0.2, 0], atol=1e-9)
    # Longer legs on the same path take shorter steps, once they are scaled to ours.
    tall = smpl_to_joints(POSES, TRANS, 20, betas=[2], body_model=body_model)
    assert tall[-1, 0, 2] / joints[-1, 0, 2] == pytest.approx(0.821 / 1.021, abs=0.02)


@pytest.mark.parametrize("layout", ["smplh", "smplx", "unmarked"])
def test_an_amass_file_is_stood_up_and_resampled(tmp_path, layout):
    turned = MATRICES.copy()
    turned[:, 0] = Z_UP @ turned[:, 0]
    flat = vectors(turned).reshape(len(turned), -1)
    arrays = {
        "smplh": {"poses": flat, "mocap_framerate": 10.0, "dmpls": np.zeros((40, 8)), "betas": np.ones(16)},
        "smplx": {
            "root_orient": flat[:, :3], "pose_body": flat[:, 3:66], "pose_hand": flat[:, 66:], "mocap_frame_rate": 10,
            "surface_model_type": "smplx", "markers_latent_vids": np.array({"pickled": 1}),
        },
        "unmarked": {"poses": flat, "fps": 10},
    }[layout]  # fmt: skip
    np.savez(tmp_path / "a.npz", trans=TRANS @ Z_UP.T + [3, -2, 0], **arrays)
    assert distance(Motion.load(tmp_path / "a.npz").joints[::2], EXPECTED).max() < 0.01


@pytest.mark.parametrize("count", [22, 24, 52, 55])
def test_positions_in_any_unit_and_place_come_onto_the_skeleton(count):
    positions = (with_face(JOINTS) if count == 55 else JOINTS[:, :count]) @ Z_UP.T * 100 + [50, 20, 130]
    joints = positions_to_joints(positions, 20, up="z")
    assert distance(joints, JOINTS[:, : 22 if count < 52 else 52]).max() < 0.005


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"poses": POSES[:, :30]}, "not those of 22, 24"),
        ({"poses": POSES * np.nan}, "frame 1 of the poses"),
        ({"poses": POSES[:0]}, "one row a frame"),
        ({"poses": 0 * MATRICES}, "not rotations"),
        ({"trans": TRANS[1:]}, "one row a pose"),
        ({"fps": 0}, "fps must be"),
        ({"poses": POSES[:, :24], "hands": True}, "no fingers"),
        ({"body_model": "absent.npz"}, "not a file"),
    ],
)
def test_bad_parameters_are_refused_with_their_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        smpl_to_joints(**{"poses": POSES, "trans": TRANS, "fps": 20} | change)


def test_files_that_lack_something_say_what(tmp_path):
    path = tmp_path / "a.npz"
    np.savez(path, poses=POSES, trans=TRANS)
    with pytest.raises(ValueError, match="no mocap_frame_rate"):
        Motion.load(path)
    with pytest.raises(ValueError, match="not an SMPL-X body model"):
        Motion.load(path, fps=20, body_model=path)


def test_the_native_beat2_take_stands_on_the_floor_and_agrees_with_the_published_joints(shared):
    joints = Motion.load(shared / "beat2/smplxflame_30/2_scott_0_1_1.npz").joints
    lowest = joints[:, :22, 1].min(axis=1)
    assert lowest.min() > -1e-6
    assert np.median(lowest) < 0.02
    # Frame 39 of the 30 a second, which is the clip's second, is the first that falls on one of ours.
    clip = resample(start_at_origin(np.load(shared / "beat2/clips/2_scott_0_1_1.npy")[1:]), 30, 20)
    joints = start_at_origin(joints[26 : 26 + len(clip)])
    body = distance(*(pose[:, 1:22] - pose[:, :1] for pose in (joints, clip))).mean()
    fingers = distance(*(pose[:, FINGERS] - pose[:, WRISTS, None, None] for pose in (joints, clip))).mean()
    print(f"body {100 * body:.1f} cm from the root, fingers {100 * fingers:.1f} cm from the wrist")
    assert body < 0.05
    assert fingers < 0.03
