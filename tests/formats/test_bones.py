import numpy as np
import poses
import pytest
from rigs import bvh_text
from scipy.spatial.transform import Rotation

from motionupg.body.kinematics import bones_of, world_rotations
from motionupg.body.skeleton import JOINT_NAMES, PARENTS, Joint
from motionupg.formats.bones import bones_to_bvh, on_own_axes
from motionupg.formats.bvh import parse_bvh
from motionupg.formats.take import RigOptions, import_bvh


def test_bones_with_no_rest_pose_are_read_by_their_own_axes_beside_a_second_root():
    joints = poses.pose(40, {Joint.SPINE1: (np.linspace(25, 0, 40), 0, 0)})
    axes = Rotation.create_group("O").as_matrix()[:22]
    matrices = np.tile(np.eye(4), (len(joints), 23, 1, 1))
    matrices[:, :22, :3, :3], matrices[:, :22, :3, 3] = world_rotations(bones_of(joints)) @ axes, joints
    names, parents = [*JOINT_NAMES, "prop"], [*PARENTS, -1]
    bvh, nodes = bones_to_bvh(names, parents, on_own_axes(parents, matrices[0]), matrices, 20)
    assert np.abs(bvh.pose()[0][:, nodes[:22]] - joints).max() < 1e-4
    expected = import_bvh(parse_bvh(bvh_text(joints)), RigOptions())[0]
    assert np.abs(import_bvh(bvh, RigOptions())[0] - expected).max() < 0.001
    bent, _ = bones_to_bvh(names, parents, matrices[0], matrices, 20)
    assert np.abs(import_bvh(bent, RigOptions())[0] - expected).max() > 0.05


def test_bones_nested_past_the_limit_are_refused():
    def chain(count):
        rest = np.tile(np.eye(4), (count, 1, 1))
        return bones_to_bvh(["bone"] * count, range(-1, count - 1), rest, rest[None], 20)

    assert len(chain(100)[1]) == 100
    with pytest.raises(ValueError, match="more than 100 deep"):
        chain(101)
