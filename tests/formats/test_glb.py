import numpy as np
import poses
import pytest
from characters import accessor, play, skinned_vertices, write_character

from motionupg.body.hands import attach_hands
from motionupg.body.skeleton import FINGERS, HAND_OFFSETS, HAND_PARENTS, Joint
from motionupg.formats.glb import read_glb
from motionupg.motion.motion import Motion

LIMB_BONES = [joint for joint in Joint if joint.name.endswith(("ELBOW", "WRIST"))]


def with_fingers(joints):
    hand = HAND_OFFSETS[FINGERS[0]].cumsum(axis=1)
    curled = np.stack(
        [hand * (1, 1, 1) + (0, -share, 0) * hand[..., :1] ** 2 for share in np.linspace(0, 6, len(joints))]
    )
    return attach_hands(joints, np.repeat(curled.reshape(-1, 1, 45), 2, axis=1))


def directions(joints, ends):
    bones = joints[:, ends] - joints[:, np.array(HAND_PARENTS)[ends]]
    return bones / np.linalg.norm(bones, axis=-1, keepdims=True)


@pytest.mark.parametrize("joints", [poses.turning(2, 400), with_fingers(poses.walking(1)), poses.standing(0.05)])
def test_another_reader_finds_the_joints_under_mixamo_names(joints, tmp_path):
    gltf, times, matrices = play(Motion(joints).save(tmp_path / "a.glb"))
    assert np.abs(matrices[..., :3, 3] - joints).max() < 1e-4
    assert np.allclose(times, np.arange(len(joints)) / 20)
    assert gltf.nodes[Joint.LEFT_ELBOW].name == "mixamorig:LeftForeArm"
    keys = accessor(gltf, gltf.animations[0].samplers[1].output)
    assert ((keys[1:] * keys[:-1]).sum(axis=1) > 0).all()


def test_the_mannequin_stands_on_the_floor_with_its_left_at_plus_x_and_follows_its_bones(tmp_path):
    gltf, _, matrices = play(Motion(poses.raising_hand()).save(tmp_path / "a.glb"))
    before, after = skinned_vertices(gltf, matrices[0]), skinned_vertices(gltf, matrices[-1])
    assert before["left"][:, 0].mean() > 0.1 > -0.1 > before["right"][:, 0].mean()
    assert abs(before["left"][:, 1].min()) < 0.005
    assert after["left"][:, 1].max() > after["centre"][:, 1].max() + 0.2 > after["right"][:, 1].max()
    for primitive in gltf.meshes[0].primitives:
        corners = accessor(gltf, primitive.attributes.POSITION)[accessor(gltf, primitive.indices).reshape(-1, 3)]
        assert np.linalg.det(corners).sum() > 0, "the triangles face inwards"


def test_a_character_in_an_a_pose_takes_the_motion_and_keeps_its_mesh_and_its_bones(tmp_path):
    rig, joints = write_character(tmp_path / "héros.glb"), with_fingers(poses.walking(2))
    before = rig.read_bytes()
    gltf, _, matrices = play(Motion(joints).save(tmp_path / "a.glb", rig=rig))
    posed, rest = matrices[..., :3, 3], play(rig)[0]
    ends = [*LIMB_BONES, *FINGERS[..., 1:].ravel()]
    assert np.abs(directions(posed, ends) - directions(joints, ends)).max() < 0.01
    lengths = np.linalg.norm(posed[:, 1:] - posed[:, HAND_PARENTS[1:]], axis=-1)
    assert np.allclose(lengths, [np.linalg.norm(node.translation) / 100 for node in rest.nodes[1:52]], atol=1e-5)

    still = np.linalg.norm(np.diff(joints[:, 7:12], axis=0), axis=-1) < 1e-5
    assert np.linalg.norm(np.diff(posed[:, 7:12], axis=0), axis=-1)[still].max() < 0.001
    assert abs(skinned_vertices(gltf, matrices[5])["left"][:, 1].min()) < 0.01

    old, new = read_glb(rig), read_glb(tmp_path / "a.glb")
    assert new.binary.startswith(old.binary)
    assert all(new.document[key] == old.document[key] for key in ("meshes", "materials", "skins"))
    assert "matrix" not in new.document["nodes"][0]
    assert rig.read_bytes() == before


def test_a_glb_rig_can_be_written_as_a_bvh(tmp_path):
    import pybvh

    rig, motion = write_character(tmp_path / "rig.glb", 22), Motion(poses.jumping())
    bvh = pybvh.read_bvh_file(motion.save(tmp_path / "a.bvh", rig=rig))
    gltf, _, matrices = play(motion.save(tmp_path / "a.glb", rig=rig))
    order = [bvh.joint_names.index(node.name) for node in gltf.nodes[:22]]
    assert np.abs(bvh.joint_positions()[:, order] - matrices[..., :3, 3]).max() < 1e-4


def _without_arms(document):
    document["nodes"][Joint.SPINE3]["children"] = [Joint.NECK]
    document["skins"][0]["joints"] = list(range(13))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda document: document.pop("skins"), "no skin"),
        (lambda document: document["skins"][0]["joints"].append(999), "damaged"),
        (lambda document: document["nodes"][10].update(children=[22]), "nests"),
        (lambda document: document["nodes"][3].update(scale=[1, 3, 1]), "scaled unevenly"),
        (_without_arms, "found no left_shoulder, left_elbow, left_wrist, right_shoulder"),
    ],
)
def test_a_glb_that_is_no_character_is_refused_with_the_cause(damage, message, tmp_path):
    glb = read_glb(write_character(tmp_path / "rig.glb", 22))
    damage(glb.document)
    glb.write(tmp_path / "rig.glb")
    with pytest.raises(ValueError, match=rf"rig\.glb: .*{message}"):
        Motion(poses.standing()).save(tmp_path / "a.glb", rig=tmp_path / "rig.glb")
    assert not (tmp_path / "a.glb").exists()


@pytest.mark.parametrize(("keep", "message"), [(0, "not a binary glTF"), (5000, "cut off")])
def test_a_cut_off_glb_is_refused(keep, message, tmp_path):
    rig = write_character(tmp_path / "rig.glb", 22)
    rig.write_bytes(rig.read_bytes()[:keep])
    with pytest.raises(ValueError, match=message):
        Motion(poses.standing()).save(tmp_path / "a.glb", rig=rig)
