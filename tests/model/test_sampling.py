from unittest import mock

import numpy as np
import pytest
import tiny
import torch
from transformers import AutoModelForCausalLM, GPT2Config, LlamaConfig, MambaConfig, MistralConfig

from motionupg.model import attention, compiling
from motionupg.model.compiling import CHUNKS, CompiledFeeders
from motionupg.model.modeling import MotionLM
from motionupg.model.sampling import Choice, sample
from motionupg.motion.plan import Plan
from motionupg.motion.words import mirror_words
from motionupg.sentences.cued_layout import CuedLayout, padded_cues
from motionupg.sentences.layouts import LAYOUTS
from motionupg.sentences.vocabulary import ASKED

# The mirror image differs from the first word, never, and from the second snippet.
REQUESTS = [("turn right", "0-0.5s: raise the left hand", 4), ("a person walks", "", 6), ("", "0.5-1s: turn left", 5)]


def generators(count):
    return [np.random.default_rng(seed) for seed in range(count)]


def plain_logits(model, sentence, guessed=False):
    """One forward pass, with no cache, mask or padding: (positions, body lanes, size)."""
    rows, ids, cued = model.rows(), torch.from_numpy(sentence.ids)[None].long(), 0
    if sentence.cues:
        cued = model.cue_rows(torch.from_numpy(padded_cues(sentence.cues))).embed(ids[..., model.vocabulary.cue_lanes])
    hidden = model.guess(cued, ids) if guessed else model.hidden_states(model.embed(ids, rows) + cued)
    return rows["body"].logits(hidden).transpose(0, 1)


SHAPE = {"vocab_size": 320, "initializer_range": 0.2}
BACKBONES = {
    "llama": LlamaConfig(**tiny.LLAMA | {"num_attention_heads": 4, "num_key_value_heads": 2}, **SHAPE),
    "gpt2": GPT2Config(n_embd=16, n_layer=2, n_head=2, **SHAPE),
    "sliding": MistralConfig(**tiny.LLAMA, sliding_window=5, **SHAPE),
    "mamba": MambaConfig(hidden_size=16, num_hidden_layers=1, state_size=4, **SHAPE),
}


def backed(name):
    return MotionLM.from_parts(AutoModelForCausalLM.from_config(BACKBONES[name]), tiny.motion_tokenizer()).eval()


def assert_plain_logits(model, name="timeline", guidance=3.0, side=2.0):
    """Sample a mixed batch, and compare the logits of every draw with those of whole, separate forward passes."""
    layout = LAYOUTS.get(name, CuedLayout)(model.vocabulary, tiny.text_tokenizer())
    lanes = model.vocabulary.body.lanes
    holes = [np.full((steps, 18), ASKED) for *_, steps in REQUESTS]
    holes[1][:2], holes[2][:, 3:6] = 7, 5  # a forced start, and a forced part

    def rows(index, codes):
        caption, plan = REQUESTS[index][0], Plan.parse(REQUESTS[index][1])
        texts = (caption, plan), ("", Plan()), (mirror_words(caption), plan.mirror())
        return [layout.motion(*each, codes) for each in texts]

    guided, unguided, mirrored = zip(*(rows(index, codes) for index, codes in enumerate(holes)), strict=True)
    with mock.patch.object(Choice, "draw", autospec=True, side_effect=Choice.draw) as draw:
        choice = Choice(guidance, side_guidance=side, cue_guidance=1.5, cue_side_guidance=0.5)
        answers = sample(model, guided, generators(len(holes)), choice, unguided, mirrored=mirrored)
    for index, (codes, answer) in enumerate(zip(holes, answers, strict=True)):
        asked = [each[index].labels[:, lanes] == ASKED for each in (guided, unguided, mirrored)]
        drawn = answer[:, lanes].T
        codes.T[codes.T == ASKED] = drawn[drawn >= 0]
        own, bare, other = (plain_logits(model, each)[at] for each, at in zip(rows(index, codes), asked, strict=True))
        fast = []
        for turn, call in enumerate(draw.call_args_list[: len(answer)]):
            going = [each[turn, lanes] >= 0 for each in answers if turn < len(each)]
            place = sum(turn < len(each) for each in answers[:index])
            fast.append(call.args[1][np.flatnonzero(going[place]) - np.any(going, 0).argmax(), place])
        expected = own + (guidance - 1) * (own - bare) + side * (own - other)
        if model.cue_head:
            sentences = rows(index, codes)
            own, bare, other = (plain_logits(model, each, guessed=True)[-len(codes) - 5 :] for each in sentences)
            planned = torch.from_numpy((sentences[0].ids[-len(own) :, -3:] >= 0).any(1))[:, None, None]
            push = (1.5 * (own - bare) + 0.5 * (own - other)) * planned * torch.tensor([1, 0.2, 0.04] * 6)[:, None]
            expected += push[asked[0][-len(own) :]]
        torch.testing.assert_close(torch.cat(fast), expected, atol=2e-5, rtol=1e-4)


@pytest.mark.parametrize("backbone", BACKBONES)
def test_a_mixed_batch_is_sampled_from_the_logits_of_a_plain_forward_pass(backbone):
    assert_plain_logits(backed(backbone))


@pytest.mark.parametrize(("name", "guidance", "side"), [("paper", 3, 2), ("timeline", 1, 0), ("timeline", 1, 2)])
def test_so_it_is_in_either_layout_and_with_any_guidance(name, guidance, side):
    assert_plain_logits(backed("llama"), name, guidance, side)


@pytest.mark.parametrize(("guidance", "side"), [(3, 2), (1, 0)])
def test_so_it_is_with_cues_and_their_heads_guidance(guidance, side):
    assert_plain_logits(tiny.model(cue_width=8), "cued", guidance, side)


def test_so_it_is_when_each_sentence_attends_in_a_call_of_its_own(monkeypatch):
    monkeypatch.setattr(attention, "CALL_COST", 0)
    assert_plain_logits(backed("sliding"))


def test_so_it_is_with_weights_that_fit_16_bits_and_after_they_change():
    model = backed("llama")
    model.language_model.half().float()
    assert_plain_logits(model)
    for part in (model.language_model, model.code_embedding):
        for weight in part.parameters():
            weight.data /= 2
        assert_plain_logits(model)
    assert not any("forward" in vars(module) for module in model.modules())


def test_so_it_is_in_a_compiled_pass_whose_memory_was_used_before(monkeypatch):
    monkeypatch.setattr(compiling, "MOST_POSITIONS", 512)
    model, graphs = backed("llama"), []
    model.compiled_feeders = CompiledFeeders(
        model, {"backend": lambda graph, _: graphs.append(graph) or graph, "fullgraph": True}
    )
    for _ in range(2):
        assert_plain_logits(model)
    assert len(graphs) == len(CHUNKS)


@pytest.mark.parametrize("backbone", ["llama", "mamba"])
def test_guesses_save_passes_and_change_no_word(backbone):
    model = backed(backbone)
    layout = LAYOUTS["timeline"](model.vocabulary, tiny.text_tokenizer())
    guided, unguided = (
        [layout.text(text, 9, [ASKED] * 14) for text in each] for each in (["turn", "a person"], [""] * 2)
    )

    def written(stop=None, guesses=()):
        with mock.patch.object(Choice, "draw", autospec=True, side_effect=Choice.draw) as draw:
            answers = sample(model, guided, generators(2), Choice(2), unguided, stop=stop, guesses=guesses)
        return [each[:, 0].tolist() for each in answers], draw.call_count

    def right_twice(truth):
        return lambda words, _: [*truth[len(words) :][:2], 7, *truth[len(words) + 3 :][:2]]

    plain, passes = written()
    guesses = [right_twice(each) for each in plain]
    assert passes == 14 and written(guesses=guesses) == (plain, 5 if backbone == "llama" else 14)
    assert written(plain[0][4], guesses)[0] == [plain[0][:5], plain[1]]


def test_draws_follow_the_softmax_under_temperature_and_top_k():
    logits = torch.tensor([0.1, 0.2, 0.3, 0.4]).log().expand(1, 10_000, 4)
    noise = (torch.arange(10_000)[None] + 0.5) / 10_000

    def shares(**settings):
        return Choice(**settings).draw(logits, noise)[0].bincount(minlength=4) / 10_000

    np.testing.assert_allclose(shares(), [0.1, 0.2, 0.3, 0.4], atol=1e-3)
    np.testing.assert_allclose(shares(temperature=0.5), np.array([1, 4, 9, 16]) / 30, atol=1e-3)
    np.testing.assert_allclose(shares(top_k=2), [0, 0, 3 / 7, 4 / 7], atol=1e-3)


def test_min_p_keeps_guidance_to_the_codes_that_the_sentence_itself_finds_likely():
    model = backed("llama")
    layout, lanes = LAYOUTS["timeline"](model.vocabulary, tiny.text_tokenizer()), model.vocabulary.body.lanes

    def least_share(min_p):
        codes = np.full((6, 18), ASKED)
        guided, unguided = (layout.motion(text, Plan(), codes) for text in ("a person walks forward", ""))
        drawn = sample(model, [guided], generators(1), Choice(30, min_p=min_p), [unguided])[0][:, lanes].T
        codes.T[:] = drawn[drawn >= 0].reshape(18, 6)
        filled, asked = layout.motion("a person walks forward", Plan(), codes), guided.labels[:, lanes] == ASKED
        logits = plain_logits(model, filled)[asked]
        chosen = logits.gather(1, torch.from_numpy(filled.labels[:, lanes][asked]).long()[:, None])[:, 0]
        return (chosen - logits.amax(1)).exp().min()

    assert least_share(0) < 0.97 < least_share(0.98)
