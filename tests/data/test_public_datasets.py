"""Each reader, on files in the dataset's documented layout that all hold one known movement."""

import pickle

import numpy as np
import pytest
import soundfile
from scipy.spatial.transform import Rotation
from takes import rows_of

from motionupg.body.features import features_to_joints
from motionupg.body.skeleton import Joint
from motionupg.data.aistpp import music_of, tempo_of
from motionupg.data.dataset import clip_features
from motionupg.data.mixing import load_mixture
from motionupg.data.prepare import prepare
from motionupg.data.sources import find_takes
from motionupg.formats.audio import AUDIO_RATE, read_audio, unpack_audio


def movement(fps, joints=52):
    """In 2 s the body glides 1 m forward, lifts its left arm from level to 60 degrees, and curls a finger."""
    time = np.arange(2 * fps) / fps
    poses = np.zeros((len(time), joints, 3))
    poses[:, Joint.LEFT_SHOULDER, 2] = np.radians(30) * time
    if joints > 24:
        poses[:, -30:-27, 2] = -0.5 * time[:, None]
    return poses, time[:, None] * [0, 0, 0.5] + [0, 1.3, 0]


def assert_holds_the_movement(row, joint_count):
    joints = features_to_joints(clip_features(row))
    assert joints.shape == (40, joint_count, 3)
    np.testing.assert_allclose(joints[-1, 0, ::2], [0, 0.975], atol=0.06)
    assert abs(joints[..., 1].min()) < 0.03 and 0.85 < joints[0, 0, 1] < 1.05
    wrists = joints[:, [Joint.LEFT_WRIST, Joint.RIGHT_WRIST], 1]
    np.testing.assert_allclose(wrists[-1] - wrists[0], [0.44, 0], atol=0.04)


def place(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_wave(path, seconds=2.0):
    soundfile.write(place(path), 0.3 * np.sin(np.arange(round(seconds * 16000)) / 10), 16000)


def prepared(source, **options):
    summary = prepare(source, source.parent / f"{source.name}-out", **options)
    return rows_of(source.parent / f"{source.name}-out"), summary


def splits(rows):
    return {name: row["split"] for name, row in rows.items()}


def kinds(remarks):
    return sorted(kind for kind, _ in remarks)


def test_beat2_has_its_splits_speech_and_fingers(tmp_path):
    root, (poses, trans) = tmp_path / "BEAT2/beat_english_v2.0.0", movement(30, 55)
    types = {
        "2_scott_0_9_9": "train",
        "2_scott_0_2_2": "test",
        "4_lawrence_0_1_1": "val",
        "1_wayne_1_1_1": "additional",
    }
    for name in types:
        np.savez(
            place(root / f"smplxflame_30/{name}.npz"), poses=poses.reshape(60, 165), trans=trans, betas=np.zeros(300)
        )
        write_wave(root / f"wave16k/{name}.wav", 2.5)
    np.save(place(root / "weights/mean_vel_smplxflame_30.npy"), np.ones(55))
    (root / "train_test_split.csv").write_text("id,type\r\n" + "".join(f"{n},{t}\r\n" for n, t in types.items()))
    rows, summary = prepared(root.parent)
    assert splits(rows) == {"2_scott_0_9_9": "train", "4_lawrence_0_1_1": "validation", "2_scott_0_2_2": "test"}
    assert (kinds(summary.skipped), summary.notes) == (["in no split"], [])
    row = rows["2_scott_0_9_9"]
    assert_holds_the_movement(row, 52)
    assert (row["sound"], row["captions"], len(unpack_audio(row["audio"]))) == ("speech", ["a person speaks"], 48000)
    assert sorted(prepared(root, only="2_scott_*", hands=False)[0]) == ["2_scott_0_2_2", "2_scott_0_9_9"]
    for options, cause in [({"only": "9_*"}, "no recording"), ({"body_model": root / "x.npz"}, "body model")]:
        with pytest.raises(ValueError, match=cause):
            prepared(root, **options)


def test_a_users_body_model_shapes_the_motion(tmp_path):
    from motionupg.body.kinematics import chain_bones
    from motionupg.formats.body_model import GENERIC_BODY

    template = np.insert(chain_bones(GENERIC_BODY.rest[None])[0], [22] * 3, 0, axis=0)
    model = {"J_regressor": np.eye(55), "shapedirs": np.zeros((55, 3, 20)), "v_template": 2 * template}
    np.savez(tmp_path / "model.npz", **model, hands_meanl=np.zeros(45), hands_meanr=np.zeros(45))
    poses, trans = movement(30, 55)
    np.savez(place(tmp_path / "b/smplxflame_30/1_a_0_1_1.npz"), poses=poses.reshape(60, -1), trans=trans)
    row = prepared(tmp_path / "b", body_model=tmp_path / "model.npz")[0]["1_a_0_1_1"]
    # A body of twice the size covers half as many leg lengths.
    assert features_to_joints(clip_features(row))[-1, 0, 2] == pytest.approx(0.49, abs=0.03)


def test_aistpp_has_its_splits_ignore_list_and_music(tmp_path):
    root, (poses, trans) = tmp_path / "aist", movement(60, 24)
    train, bad, test, unlisted = names = [f"gHO_sBM_cAll_d19_mHO{piece}_ch01" for piece in (0, 1, 5, 2)]
    for name in names:
        arrays = {"smpl_poses": poses.reshape(120, 72), "smpl_trans": 90 * trans, "smpl_scaling": np.array([90.0])}
        place(root / f"motions/{name}.pkl").write_bytes(pickle.dumps({**arrays, "smpl_loss": np.float32(1.5)}))
        place(root / f"keypoints3d/{name}.pkl").touch()
    place(root / "splits/crossmodal_train.txt").write_text(f"{train} \n\n{bad}\n")
    (root / "splits/crossmodal_test.txt").write_text(test)
    (root / "ignore_list.txt").write_text(f"{bad}\n")
    write_wave(root / "music/mHO0.wav", 20)
    rows, summary = prepared(root)
    assert splits(rows) == {train: "train", test: "test"}
    assert kinds(summary.skipped) == ["in no split", "on the dataset's ignore list"]
    assert unlisted in str(summary) and kinds(summary.notes) == ["kept without audio"]
    assert_holds_the_movement(rows[train], 22)
    assert [(row["sound"], row["captions"]) for row in rows.values()] == [
        (s, ["a person dances"]) for s in ("music", "")
    ]


def test_an_aistpp_clips_id_gives_its_music_and_tempo():
    ids = ["joints/gHO_sBM_cAll_d20_mHO5_ch02", "gLO_sFM_cAll_d15_mLO2_ch17:200-400", "walk"]
    assert [(music_of(name), tempo_of(name)) for name in ids] == [("mHO5", 135), ("mLO2", 100), (None, None)]


def test_finedance_has_its_genre_split_and_rotations_by_rows(tmp_path):
    root, (poses, trans) = tmp_path / "FineDance", movement(30)
    sixes = Rotation.from_rotvec(poses.reshape(-1, 3)).as_matrix()[:, :2].reshape(60, 312)
    for name, contacts in {"001": 0, "012": 4, "130": 0}.items():
        np.save(place(root / f"motion/{name}.npy"), np.hstack([np.ones((60, contacts)), trans, sixes]))
        np.save(place(root / f"music_npy/{name}.npy"), np.zeros((60, 35)))
        write_wave(root / f"music_wav/{name}.wav")
    rows, summary = prepared(root)
    assert splits(rows) == {"finedance/001": "train", "finedance/012": "test"}
    assert (kinds(summary.skipped), summary.notes) == (["on the dataset's ignore list"], [])
    for row in rows.values():
        assert_holds_the_movement(row, 52)
        assert row["sound"] == "music"
    assert "hours of music" in str(summary)


def test_motionx_has_its_captions_and_mirrors(tmp_path):
    root, (poses, trans) = tmp_path / "Motion-X", movement(30)
    array = np.hstack([poses.reshape(60, 156), np.ones((60, 153)), trans, np.zeros((60, 10))])
    for name in ("idea400/subset_0000/Wave", "humanml/000007", "humanml/M000007"):
        for folder in ("motion_data", "face_motion_data"):
            np.save(place(root / f"{folder}/smplx_322/{name}.npy"), array)
        place(root / f"texts/semantic_labels/{name}.txt").write_text("lifts an arm#lift/VERB#0.0#0.0\n")
        place(root / f"texts/face_texts/{name}.txt").write_text("neutral")
    (root / "train.txt").write_text("idea400/subset_0000/Wave")
    (root / "test.txt").write_text("humanml/000007")
    rows, summary = prepared(root)
    assert splits(rows) == {"idea400/subset_0000/Wave": "train", "humanml/000007": "test", "humanml/M000007": "test"}
    assert summary.skipped == summary.notes == []
    mirror = rows["humanml/M000007"]
    assert (mirror["recording"], mirror["mirrored"], mirror["captions"]) == ("humanml/000007", True, ["lifts an arm"])
    assert_holds_the_movement(mirror, 52)


def test_amass_is_stood_up_split_by_collection_and_known_again_in_another_release(tmp_path):
    poses, trans = movement(120)
    poses[:, 0, 0], trans = np.pi / 2, trans[:, [0, 2, 1]] * [1, -1, 1]
    flat = poses.reshape(240, 156)
    for name in ("CMU/01/01_03", "MPI_HDM05/bk/take 1", "SSM_synced/a/b"):
        np.savez(place(tmp_path / f"h/{name}_poses.npz"), poses=flat, trans=trans, mocap_framerate=120.0)
    np.savez(tmp_path / "h/CMU/01/shape.npz", betas=np.zeros(16))
    (tmp_path / "h/CMU/01/01_03_poses.txt").write_text("lifts an arm")
    parts = {"root_orient": flat[:, :3], "pose_body": flat[:, 3:66], "pose_hand": flat[:, 66:]}
    np.savez(place(tmp_path / "x/HDM05/bk/take_1_stageii.npz"), **parts, trans=trans, mocap_frame_rate=120.0)
    (tmp_path / "x/metadata.csv").write_text("file_name,split\nHDM05/bk/take_1_stageii.npz,train")
    (older, summary), (newer, _) = prepared(tmp_path / "h"), prepared(tmp_path / "x")
    assert splits(older) == {"CMU/01/01_03": "train", "HDM05/bk/take_1": "validation", "SSM/a/b": "test"}
    assert (older["CMU/01/01_03"]["captions"], summary.skipped) == (["lifts an arm"], [])
    assert_holds_the_movement(older["CMU/01/01_03"], 52)
    assert_holds_the_movement(newer["HDM05/bk/take_1"], 52)
    assert load_mixture([tmp_path / "h-out", tmp_path / "x-out"])[1] == 1


DANCE = "gHO_sBM_cAll_d19_mHO0_ch01"


@pytest.mark.parametrize(
    ("motion", "name", "text", "expected"),
    [
        ("new_joint_vecs/000001.npy", "test.txt", "000001", ["test"]),
        ("smplx_322/dance/a.npy", "test.txt", "dance/a", ["test"]),
        ("smplxflame_30/1_a_0_1_1.npz", "train_test_split.csv", "id,type\n1_a_0_1_1,test", ["test"]),
        (f"motions/{DANCE}.pkl", "splits/crossmodal_test.txt", DANCE, ["test"]),
        (f"motions/{DANCE}.pkl", "ignore_list.txt", DANCE, []),
    ],
)
def test_a_list_behind_a_link_is_neither_read_unasked_nor_gone_without(tmp_path, motion, name, text, expected):
    root, outside = tmp_path / "public", tmp_path / "list"
    place(root / motion).touch()
    outside.write_text(text)
    place(root / name).symlink_to(outside)
    with pytest.raises(ValueError, match=f"{name} leads outside the folder.*--follow-links"):
        find_takes([root])
    assert [take.split for take in find_takes([root], follow_links=True)[0].takes] == expected
    outside.unlink()
    with pytest.raises(ValueError, match=f"{name} does not exist"):
        find_takes([root], follow_links=True)


def test_the_real_beat2_take_agrees_with_its_published_joints_and_keeps_its_speech_in_time(shared, tmp_path):
    summary = prepare(shared / "beat2", tmp_path / "out", only="2_scott_*")
    rows = rows_of(tmp_path / "out")
    assert not summary.skipped and set(splits(rows).values()) == {"test"}
    excerpt = features_to_joints(clip_features(rows.pop("clips/2_scott_0_1_1")))[:, :22]
    first, second, *_ = rows.values()
    native = features_to_joints(clip_features(first))[25:, :22]
    assert abs(native[..., 1].min()) < 0.03
    # Distances between joints do not depend on which way either clip was turned to face.
    spans = [np.linalg.norm(j[:, :, None] - j[:, None], axis=-1) for j in (native, excerpt[: len(native)])]
    assert np.abs(spans[0] - spans[1]).mean() < 0.03
    wave = read_audio(shared / "beat2/wave16k/2_scott_0_1_1.wav")[round(second["start"] * AUDIO_RATE) :]
    np.testing.assert_allclose(unpack_audio(second["audio"]), wave[: second["frames"] * 1200], atol=1e-4)


def test_the_real_aistpp_joints_are_test_dances_without_fingers(shared, tmp_path):
    prepare(shared / "aistpp", tmp_path / "out", only="gLO*")
    (row,) = rows_of(tmp_path / "out").values()
    assert (row["split"], clip_features(row).shape, tempo_of(row["id"])) == ("test", (192, 263), 100)
