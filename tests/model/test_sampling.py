import numpy as np
import pytest
import tiny
import torch
from transformers import AutoModelForCausalLM, GPT2Config, LlamaConfig, MambaConfig, MistralConfig

from motionupg.model.modeling import MotionLM
from motionupg.model.sampling import Choice, sample
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import LAYOUTS
from motionupg.sentences.vocabulary import ASKED

REQUESTS = [("a person walks forward", "0-0.5s: raise the left hand", 4), ("turn", "", 6), ("", "0.5-1s: walk", 5)]


def generators(count):
    return [np.random.default_rng(seed) for seed in range(count)]


def plain_logits(model, sentence):
    """One forward pass, with no cache, mask or padding: (positions, body lanes, size)."""
    rows = model.rows()
    hidden = model.hidden_states(model.embed(torch.from_numpy(sentence.ids)[None].long(), rows))
    return rows["body"].logits(hidden).transpose(0, 1)


SHAPE = {"vocab_size": 320, "initializer_range": 0.2}
BACKBONES = {
    "llama": LlamaConfig(**tiny.LLAMA, **SHAPE),
    "gpt2": GPT2Config(n_embd=16, n_layer=2, n_head=2, **SHAPE),
    "sliding": MistralConfig(**tiny.LLAMA, sliding_window=5, **SHAPE),
    "mamba": MambaConfig(hidden_size=16, num_hidden_layers=1, state_size=4, **SHAPE),
}


@pytest.mark.parametrize(
    ("name", "guidance", "backbone"),
    [("paper", 3.0, "llama"), ("timeline", 1.0, "llama"), *(("timeline", 3.0, name) for name in BACKBONES)],
)
def test_greedy_sampling_of_a_mixed_batch_agrees_with_a_plain_forward_pass(name, guidance, backbone):
    motion = tiny.motion_tokenizer()
    model = MotionLM.from_parts(AutoModelForCausalLM.from_config(BACKBONES[backbone]), motion).eval()
    layout, lanes = LAYOUTS[name](model.vocabulary, tiny.text_tokenizer()), model.vocabulary.body.lanes
    holes = [np.full((steps, 18), ASKED) for *_, steps in REQUESTS]
    holes[1][:2], holes[2][:, 3:6] = 7, 5  # a forced start, and a forced part

    def pair(index, codes):
        caption, plan, _ = REQUESTS[index]
        return layout.motion(caption, Plan.parse(plan), codes), layout.motion("", Plan(), codes)

    guided, unguided = zip(*(pair(index, codes) for index, codes in enumerate(holes)), strict=True)
    answers = sample(model, guided, generators(3), Choice(guidance, temperature=0), unguided)
    for index, (codes, answer) in enumerate(zip(holes, answers, strict=True)):
        drawn = answer[:, lanes].T
        codes.T[codes.T == ASKED] = drawn[drawn >= 0]
        asked = [each.labels[:, lanes] == ASKED for each in (guided[index], unguided[index])]
        filled = pair(index, codes)
        with_text, without = (plain_logits(model, each)[own] for each, own in zip(filled, asked, strict=True))
        likeliest = (without + guidance * (with_text - without)).argmax(-1)
        assert likeliest.tolist() == filled[0].labels[:, lanes][asked[0]].tolist()


def test_draws_follow_the_softmax_under_temperature_and_top_k():
    logits = torch.tensor([0.1, 0.2, 0.3, 0.4]).log().expand(1, 10_000, 4)
    noise = (torch.arange(10_000)[None] + 0.5) / 10_000

    def shares(**settings):
        return Choice(**settings).draw(logits, noise)[0].bincount(minlength=4) / 10_000

    np.testing.assert_allclose(shares(), [0.1, 0.2, 0.3, 0.4], atol=1e-3)
    np.testing.assert_allclose(shares(temperature=0.5), np.array([1, 4, 9, 16]) / 30, atol=1e-3)
    np.testing.assert_allclose(shares(top_k=2), [0, 0, 3 / 7, 4 / 7], atol=1e-3)


def test_min_p_keeps_guidance_to_the_codes_that_the_sentence_itself_finds_likely():
    model = MotionLM.from_parts(AutoModelForCausalLM.from_config(BACKBONES["llama"]), tiny.motion_tokenizer()).eval()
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
