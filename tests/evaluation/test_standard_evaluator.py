"""The published files cannot be had here, so these build files of the documented keys and shapes."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.special import expit

from motionupg.data.humanml3d import read_captions
from motionupg.evaluation.evaluator_loading import load_evaluator

WORDS = ["unk", "sos", "eos", "a", "person", "walk", "left", "slowly"]
LONG = " ".join(["person"] * 25)


def layers(rng, **shapes):
    arrays = {}
    for name, shape in shapes.items():
        arrays[f"{name}.weight"] = rng.standard_normal(shape, np.float32) / np.float32(np.prod(shape[1:]) ** 0.5)
        arrays[f"{name}.bias"] = rng.standard_normal(shape[0], np.float32) / 10
    return arrays


def recurrent(rng, inputs, width):
    head = {"output_net.0": (width, 2 * width), "output_net.1": (width,), "output_net.3": (512, width)}
    arrays = layers(rng, input_emb=(width, inputs), **head) | {"hidden": rng.standard_normal((2, 1, width), np.float32)}
    for gate in ("ih_l0", "hh_l0", "ih_l0_reverse", "hh_l0_reverse"):
        weight, bias = layers(rng, gate=(3 * width, width)).values()
        arrays |= {f"gru.weight_{gate}": weight, f"gru.bias_{gate}": bias}
    return arrays


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("text-to-motion")
    weights = {
        "movement_encoder": layers(rng, **{"main.0": (512, 259, 4), "main.3": (512, 512, 4), "out_net": (512, 512)}),
        "motion_encoder": recurrent(rng, 512, 1024),
        "text_encoder": recurrent(rng, 300, 512) | layers(rng, pos_emb=(300, 15)),
    }
    model, meta = folder / "checkpoints/t2m/text_mot_match/model", folder / "checkpoints/t2m/Comp_v6_KLD01/meta"
    for place in (model, meta, folder / "glove", folder / "texts"):
        place.mkdir(parents=True)
    tensors = {name: {key: torch.from_numpy(value) for key, value in own.items()} for name, own in weights.items()}
    torch.save({**tensors, "opt_text_encoder": {"state": {}}, "epoch": 28, "iter": 9}, model / "finest.tar")
    arrays = {"mean": rng.normal(size=263), "std": rng.uniform(0.5, 2, 263), "vectors": rng.normal(size=(8, 300))}
    np.save(meta / "mean.npy", arrays["mean"])
    np.save(meta / "std.npy", arrays["std"])
    np.save(folder / "glove/our_vab_data.npy", arrays["vectors"])
    (folder / "glove/our_vab_idx.pkl").write_bytes(pickle.dumps({word: row for row, word in enumerate(WORDS)}))
    lines = ["A person  ambles left, slowly.#a/DET person/NOUN amble/VERB left/ADV slowly/ADV#0.0#0.0", ""]
    lines.append(f"{LONG}#{LONG.replace('person', 'person/PROPN')}#nan#nan")
    (folder / "texts/000001.txt").write_text("\r\n".join(lines), encoding="utf-8-sig")
    return folder, load_evaluator(folder, "cpu"), weights | arrays


def linear(own, name, x):
    return x @ own[f"{name}.weight"].T + own[f"{name}.bias"]


def leaky(x):
    return np.where(x > 0, x, 0.2 * x)


def by_hand(own, steps):
    """A bidirectional GRU and its head, from their equations."""
    steps, states = linear(own, "input_emb", steps).astype(np.float32), []
    for state, suffix, order in zip(own["hidden"][:, 0], ("l0", "l0_reverse"), (steps, steps[::-1]), strict=True):
        for step in order @ own[f"gru.weight_ih_{suffix}"].T + own[f"gru.bias_ih_{suffix}"]:
            x, h = (
                step.reshape(3, -1),
                (own[f"gru.weight_hh_{suffix}"] @ state + own[f"gru.bias_hh_{suffix}"]).reshape(3, -1),
            )
            reset, update = expit(x[:2] + h[:2])
            state = (1 - update) * np.tanh(x[2] + reset * h[2]) + update * state
        states.append(state)
    x = linear(own, "output_net.0", np.concatenate(states))
    x = (x - x.mean()) / np.sqrt(x.var() + 1e-5) * own["output_net.1.weight"] + own["output_net.1.bias"]
    return linear(own, "output_net.3", leaky(x))


@pytest.mark.parametrize("lengths", [(40, 56), (44, 196)])
def test_motions_embed_as_the_published_equations_say(published, lengths):
    _, evaluator, known = published
    clips = [np.random.default_rng(frames).normal(size=(frames, 263)).astype(np.float32) for frames in lengths]
    for clip, embedding in zip(clips, evaluator.embed_motions(clips), strict=True):
        x = np.pad((clip - known["mean"]) / known["std"], ((0, 196 - len(clip)), (0, 0)))[:, :-4]
        own = known["movement_encoder"]
        for name in ("main.0", "main.3"):
            patches = np.lib.stride_tricks.sliding_window_view(np.pad(x, ((1, 1), (0, 0))), 4, axis=0)[::2]
            x = leaky(np.tensordot(patches, own[f"{name}.weight"], ((1, 2), (1, 2))) + own[f"{name}.bias"])
        expected = by_hand(known["motion_encoder"], linear(own, "out_net", x)[: len(clip) // 4])
        np.testing.assert_allclose(embedding, expected, atol=2e-4)


def test_texts_embed_with_word_classes_unknown_words_and_the_limit_of_20(published):
    _, evaluator, known = published
    sentences = {
        "A person ambles left, slowly.": [(1, 14), (3, 2), (4, 1), (0, 14), (6, 9), (7, 13), (2, 14)],
        LONG: [(1, 14), *[(4, 14)] * 20, (2, 14)],
    }
    for tokens, embedding in zip(sentences.values(), evaluator.embed_texts(list(sentences)), strict=True):
        rows, classes = np.transpose(tokens)
        words = known["vectors"][rows] + linear(known["text_encoder"], "pos_emb", np.eye(15)[classes])
        np.testing.assert_allclose(embedding, by_hand(known["text_encoder"], words), atol=2e-4)
    with pytest.raises(ValueError, match="texts/ lacks 'a new caption'"):
        evaluator.embed_texts(["a new caption"])


class Toucher:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("name", ["finest.tar", "our_vab_idx.pkl"])
def test_a_file_that_would_run_code_is_refused(published, tmp_path, name):
    for entry in published[0].iterdir():
        (tmp_path / entry.name).symlink_to(entry)
    with (tmp_path / name).open("wb") as file:
        (torch.save if name == "finest.tar" else pickle.dump)(Toucher(tmp_path / "ran"), file)
    with pytest.raises(ValueError, match=f"not the HumanML3D evaluator's {name}"):
        load_evaluator(tmp_path, "cpu")
    assert not (tmp_path / "ran").exists()


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"finest\.tar"):
        load_evaluator(tmp_path, "cpu")


def test_every_caption_that_prepare_reads_has_its_tagged_words(published, shared, tmp_path):
    for name in ("checkpoints", "glove"):
        (tmp_path / name).symlink_to(published[0] / name)
    for name in ("texts", "evaluator/mean.npy", "evaluator/std.npy"):
        (tmp_path / Path(name).name).symlink_to(shared / "humanml3d" / name)
    labels = [label for path in (tmp_path / "texts").iterdir() for label in read_captions(path)]
    captions = {caption for label in labels for caption in label.captions}
    assert len(captions) > 50
    assert np.isfinite(load_evaluator(tmp_path, "cpu").embed_texts(sorted(captions))).all()
