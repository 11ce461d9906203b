"""A tiny random T5 and tiny baselines, so that their tests need no download."""

import string

import tiny
import torch
from transformers import T5Config, T5EncoderModel, T5Tokenizer

from motionupg.baselines.configuration import BaselineConfig
from motionupg.baselines.modeling import Baseline

TEXT_WIDTH = 16
SHAPE = {"width": 32, "layers": 1, "heads": 2, "feed_width": 64, "dropout": 0}
SHAPES = {
    "gpt": SHAPE | {"code_noise": 0.1},
    "momask": SHAPE | {"residual_layers": 1, "sampling_steps": 4},
    "mdm": SHAPE | {"frames_per_token": 4, "diffusion_steps": 4, "sampling_steps": 2},
}


def save_t5(folder, seed=0):
    letters = [(letter, -1.0) for letter in "▁" + string.ascii_letters + string.punctuation]
    sentinels = [(f"<extra_id_{number}>", 0.0) for number in (2, 1, 0)]
    tokenizer = T5Tokenizer([("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), *letters, *sentinels], extra_ids=3)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(seed)
    config = T5Config(vocab_size=len(tokenizer), d_model=TEXT_WIDTH, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
    T5EncoderModel(config).save_pretrained(folder)
    return folder


def whole_body_tokenizer(kind):
    return tiny.motion_tokenizer(decoupled=False, semantic=False, layers=1 if kind == "gpt" else 3)


def baseline(kind, t5, **fields):
    tokenizer = None if kind == "mdm" else whole_body_tokenizer(kind)
    fields = {"architecture": SHAPES[kind], "text_encoder": str(t5), "text_width": TEXT_WIDTH} | fields
    torch.manual_seed(0)
    model = Baseline(BaselineConfig(baseline=kind, motion_config=tokenizer and tokenizer.config.to_dict(), **fields))
    model.motion_tokenizer = tokenizer
    return model.eval()
