import json

import numpy as np
import pytest
import tiny
import torch
from poses import turning, walking

from motionupg.body.features import LAYOUT, features_to_joints, joints_to_features
from motionupg.body.parts import PARTS
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.codecs.cues import collect_cues
from motionupg.codecs.losses import world_joints
from motionupg.codecs.motion import MotionTokenizer, pad_features
from motionupg.motion.plan import Plan

WALK, TURN = joints_to_features(walking(3.05)), joints_to_features(turning(1.9))


def listening_tokenizer(**changes):
    """A new tokenizer ignores text, since its gates start at zero."""
    tokenizer = tiny.motion_tokenizer(**changes)
    for block in (tokenizer.part_block, tokenizer.body_block):
        torch.nn.init.normal_(block.modulation.weight)
    return tokenizer


def test_four_frames_make_a_step_of_eighteen_codes():
    tokenizer = tiny.motion_tokenizer()
    (codes,) = tokenizer.encode([WALK])
    assert codes.shape == (16, 18)
    assert tokenizer.decode([codes])[0].shape == (64, 263)


@pytest.mark.parametrize(
    ("changes", "lanes"), [({"layers": 1}, 6), ({"decoupled": False}, 3), ({"semantic": False}, 18)]
)
def test_the_papers_switches_change_the_tokenizer(changes, lanes):
    tokenizer = listening_tokenizer(**changes)
    codes = tokenizer.encode([WALK])
    assert codes[0].shape == (16, lanes)
    heeds_text = not np.array_equal(tokenizer.decode(codes)[0], tokenizer.decode(codes, ["a person walks"])[0])
    assert heeds_text == changes.get("semantic", True)


def test_codes_are_those_that_the_librarys_own_search_finds():
    tokenizer = tiny.motion_tokenizer()
    residual, expected = tokenizer._latents(*pad_features([WALK])), []
    for quantizer in tokenizer.quantizers:
        vectors, indices, _ = quantizer(residual)
        residual = residual - vectors
        expected.append(indices[0])
    np.testing.assert_array_equal(tokenizer.encode([WALK])[0], torch.stack(expected, -1).flatten(1))


def test_a_parts_codes_depend_on_that_part_alone():
    tokenizer = tiny.motion_tokenizer()
    changed = WALK.copy()
    changed[:, LAYOUT.columns(PARTS[4].joints)] += 1.0
    before, after = tokenizer.encode([WALK, changed])
    differs = (before != after).any(0).reshape(6, 3).any(1)
    assert differs.tolist() == [False, False, False, False, True, False]


def test_a_clip_gives_the_same_result_alone_and_in_a_batch():
    tokenizer = listening_tokenizer()
    together = tokenizer.encode([WALK, TURN])
    np.testing.assert_array_equal(together[1], tokenizer.encode([TURN])[0])
    plans = [Plan.parse("0-1s: walk"), Plan.parse("0-1s: raise the left arm")]
    alone = tokenizer.decode(together[1:], ["turn"], plans[1:])[0]
    np.testing.assert_allclose(tokenizer.decode(together, ["walk", "turn"], plans)[1], alone, atol=1e-5)


def test_the_decoder_looks_ahead_a_bounded_distance():
    tokenizer = listening_tokenizer()
    codes = np.random.default_rng(0).integers(16, size=(50, 18))
    changed = np.concatenate([codes[:40], (codes[40:] + 1) % 16])
    before, after = tokenizer.decode([codes, changed])
    np.testing.assert_array_equal(before[:96], after[:96])
    assert np.abs(before[160:] - after[160:]).max() > 0


def test_a_line_reaches_the_parts_that_it_names_while_it_holds():
    cues = collect_cues(MotionTokenizerConfig(), [""], [Plan.parse("1-2s: raise the left hand")], steps=20)
    reached = {divmod(slot, 20) for slot in cues["slots"].tolist()}
    assert reached == {(part, step) for part in (4, 6) for step in range(5, 10)}


def test_a_hugging_face_encoder_can_read_the_text_and_stays_out_of_the_checkpoint(tmp_path):
    from transformers import BertConfig, BertModel

    words = tiny.text_tokenizer()
    words.save_pretrained(tmp_path / "bert")
    shape = {"hidden_size": 12, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=len(words), **shape)).save_pretrained(tmp_path / "bert")
    tokenizer = listening_tokenizer(text_encoder=str(tmp_path / "bert"), text_encoder_width=12)
    codes = tokenizer.encode([WALK])
    silent, walks, turns = (tokenizer.decode(codes, [text])[0] for text in ("", "a person walks", "turn right"))
    assert not np.array_equal(silent, walks)
    assert not np.array_equal(walks, turns)
    assert not any("attention.self" in name for name in tokenizer.state_dict())


def test_the_loss_sees_the_same_joints_as_the_published_inverse():
    joints = world_joints(torch.from_numpy(TURN + WALK[: len(TURN)])[None])[0]
    np.testing.assert_allclose(joints, features_to_joints(TURN + WALK[: len(TURN)]), atol=1e-4)


def test_training_fits_a_clip():
    tokenizer = tiny.motion_tokenizer().train()
    batch = pad_features([WALK, TURN])
    optimizer = torch.optim.Adam(tokenizer.parameters(), 1e-2)
    losses = []
    for _ in range(120):
        loss = tokenizer(batch)["loss"]
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    assert losses[-1] < losses[0] / 2


def test_a_saved_tokenizer_loads_the_same_and_a_newer_one_is_refused(tmp_path):
    tokenizer = tiny.motion_tokenizer()
    tokenizer.save_pretrained(tmp_path)
    loaded = MotionTokenizer.from_pretrained(tmp_path)
    assert loaded.fingerprint() == tokenizer.fingerprint() != tiny.motion_tokenizer(layers=2).fingerprint()
    np.testing.assert_array_equal(loaded.encode([WALK])[0], tokenizer.encode([WALK])[0])

    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"format_version": config["format_version"] + 1}))
    with pytest.raises(ValueError, match=f"format_version {config['format_version'] + 1}"):
        MotionTokenizer.from_pretrained(tmp_path)


def test_a_long_clip_decodes_in_pieces_as_it_does_whole(monkeypatch):
    tokenizer = tiny.motion_tokenizer()
    for block in (tokenizer.part_block, tokenizer.body_block):
        torch.nn.init.normal_(block.modulation.bias)  # as made, a block's gates are shut
    codes = [np.random.default_rng(0).integers(16, size=(steps, 18)) for steps in (23, 9)]
    whole = np.concatenate(tokenizer.decode(codes))
    monkeypatch.setattr(type(block), "STEPS_AT_ONCE", 5)
    np.testing.assert_allclose(np.concatenate(tokenizer.decode(codes)), whole, atol=1e-6)
