import numpy as np
import pytest
import tiny
import torch
from transformers import (
    AutoModel,
    AutoModelForCausalLM,
    GPT2Config,
    LlamaConfig,
    MambaConfig,
    MistralConfig,
    Qwen2Config,
)

import motionupg  # noqa: F401
from motionupg.codecs.audio import load_audio_tokenizer
from motionupg.model.modeling import MotionLM
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import LAYOUTS
from motionupg.training.collator import collate, keeps_sentences_apart

CODES = np.random.default_rng(0).integers(16, size=(9, 18))


def sentences(model, name="timeline"):
    layout = LAYOUTS[name](model.vocabulary, tiny.text_tokenizer())
    return [
        layout.motion("a person walks", Plan.parse("0-1s: raise the left hand"), CODES, CODES[:2], learn_length=True),
        layout.motion("", Plan(), CODES[:2]),
        layout.text("caption", CODES[:3], layout.answer("turn right")),
    ]


@pytest.mark.parametrize("rank", [0, 8])
@pytest.mark.parametrize("name", LAYOUTS)
def test_the_loss_is_cross_entropy_over_each_targets_own_codebook(name, rank):
    model = tiny.model(code_rank=rank)
    rows = model.rows()
    tables = {0: model.get_output_embeddings().weight}
    for bank in model.vocabulary.banks:
        factors, basis = rows[bank.name]
        tables |= dict(enumerate(factors if basis is None else factors @ basis, bank.first))
    losses = []
    for sentence in sentences(model, name):
        embedded = torch.stack([sum(tables[lane][t] for lane, t in enumerate(row) if t >= 0) for row in sentence.ids])
        hidden = model.language_model.model(inputs_embeds=embedded[None]).last_hidden_state[0]
        for position, lane in np.argwhere(sentence.labels >= 0):
            losses.append(-(tables[lane] @ hidden[position]).log_softmax(0)[sentence.labels[position, lane]])
    for packing in (False, True):
        loss = model(**collate(sentences(model, name), packing))["loss"]
        torch.testing.assert_close(loss, torch.stack(losses).mean())


@pytest.mark.parametrize("config", [LlamaConfig(**tiny.LLAMA), MistralConfig(**tiny.LLAMA, sliding_window=4)])
def test_training_without_padding_gives_the_gradients_of_the_stock_attention(config):
    config.update({"vocab_size": 320, "initializer_range": 0.2})
    model = MotionLM.from_parts(AutoModelForCausalLM.from_config(config), tiny.motion_tokenizer())
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    fed = []
    model.language_model.model.norm.register_forward_hook(lambda _, inputs, output: fed.append(output[..., 0].numel()))
    batch = collate(sentences(model))
    unpadded = torch.autograd.grad(model(**batch)["loss"], weights)
    model.activation_checkpointing_enable()
    torch.testing.assert_close(unpadded, torch.autograd.grad(model(**batch)["loss"], weights))
    assert fed == [sum(map(len, sentences(model))), batch["position_ids"].numel()]


def test_a_position_cannot_see_the_future():
    model = tiny.model()
    embedded = torch.randn(1, 6, 32).repeat(2, 1, 1)
    embedded[1, 4:] += 1
    hidden = model.hidden_states(embedded)
    torch.testing.assert_close(hidden[0, :4], hidden[1, :4])
    assert not torch.allclose(hidden[0, 4:], hidden[1, 4:])


@pytest.mark.parametrize(
    ("config", "packs"),
    [
        (GPT2Config(n_embd=16, n_layer=1, n_head=2, vocab_size=320), True),
        (Qwen2Config(**tiny.LLAMA, vocab_size=320), True),
        (MambaConfig(hidden_size=16, num_hidden_layers=1, state_size=4, vocab_size=320), False),
    ],
    ids=lambda value: getattr(value, "model_type", ""),
)
def test_other_backbones_train_and_are_packed_only_if_that_is_safe(config, packs):
    model = MotionLM.from_parts(AutoModelForCausalLM.from_config(config), tiny.motion_tokenizer())
    assert keeps_sentences_apart(model) == packs
    model(**collate(sentences(model), packs))["loss"].backward()
    assert all(weight.grad is not None for weight in model.parameters() if weight.requires_grad)


def test_a_checkpoint_reloads_exactly_and_stays_tied(tmp_path):
    model = tiny.model()
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    batch = collate(sentences(model))
    assert loaded(**batch)["loss"] == model(**batch)["loss"]
    assert loaded.get_output_embeddings().weight is loaded.get_input_embeddings().weight
    assert not any(weight.requires_grad for weight in loaded.motion_tokenizer.parameters())


def test_loading_in_half_precision_leaves_the_motion_tokenizer_exact(tmp_path):
    model = tiny.model()
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path, dtype=torch.bfloat16)
    assert loaded.get_input_embeddings().weight.dtype == torch.bfloat16
    assert loaded.motion_tokenizer.fingerprint() == model.motion_tokenizer.fingerprint()
    assert loaded(**collate(sentences(model)))["loss"].isfinite()


@pytest.mark.parametrize("rank", [0, 8])
def test_rows_that_a_trained_model_gains_are_as_long_as_its_own(rank):
    model = tiny.model(tiny.text_tokenizer(), code_rank=rank)
    with torch.no_grad():
        model.code_embedding.banks["body"].stretch(torch.tensor(30.0))
    rows = model.grown(model.motion_tokenizer, load_audio_tokenizer("envelope")).rows()
    body, audio = (rows[name].logits(torch.eye(tiny.LLAMA["hidden_size"])[None]) for name in ("body", "audio"))
    assert body.norm(dim=1).mean().item() == pytest.approx(audio.norm(dim=1).mean().item(), rel=1e-3)
