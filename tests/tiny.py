"""Tiny random models and a tiny dataset, for tests that need the machinery and not good motion."""

import torch
from poses import raising_hand, standing, turning, walking
from transformers import AutoModelForCausalLM, LlamaConfig

from motionupg.body.features import joints_to_features
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.codecs.motion import MotionTokenizer
from motionupg.codecs.text import train_text_tokenizer
from motionupg.data.dataset import Clip, save_prepared
from motionupg.inference.pipeline import MotionGenerationPipeline
from motionupg.model.modeling import MotionLM
from motionupg.sentences.tasks import TASKS

TOKENIZER = {"codebook_size": 16, "code_dim": 4, "encoder_width": 8, "part_width": 8, "decoder_width": 16}
LLAMA = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
}
WORDS = ["a person walks forward", "raise the left hand", "0-1.5s: turn right, then stand still"]


def motion_tokenizer(**changes):
    torch.manual_seed(0)
    tokenizer = MotionTokenizer(MotionTokenizerConfig(**TOKENIZER | changes)).eval()
    tokenizer.mean.copy_(torch.from_numpy(joints_to_features(standing(0.2))[1]))
    tokenizer.std.fill_(0.05)
    return tokenizer


def text_tokenizer():
    return train_text_tokenizer(WORDS, 320)


def model(tokenizer=None, **fields):
    tokenizer = tokenizer or text_tokenizer()
    motion = motion_tokenizer()
    config = LlamaConfig(**LLAMA, vocab_size=len(tokenizer), tie_word_embeddings=True, initializer_range=0.2)
    made = MotionLM.from_parts(AutoModelForCausalLM.from_config(config), motion, **{"tasks": list(TASKS)} | fields)
    if made.cue_reader:  # as if trained: a new one adds nothing
        for weight in (*made.cue_reader.out.parameters(), *made.cue_head.down.parameters()):
            torch.nn.init.normal_(weight, std=0.02)
    return made.eval()


def pipeline(**fields):
    tokenizer = text_tokenizer()
    return MotionGenerationPipeline(model(tokenizer, **fields), tokenizer)


def dataset(out):
    """Four captioned clips for training, one with snippets and a paragraph, and two for validation."""

    def clip(name, joints, caption, **texts):
        return Clip(name, joints_to_features(joints), captions=[caption], **texts)

    walk = clip("walk", walking(3), "a person walks forward")
    fine = {
        "snippets": ["", "Raise your left hand.", "Raise your left hand.", ""],
        "paragraphs": ["The left hand rises."],
    }
    train = [
        walk,
        clip("stand", standing(2.5), "a person stands still"),
        clip("turn", turning(3.5), "a person turns left"),
        clip("raise", raising_hand(2), "a person raises the left hand", **fine),
    ]
    save_prepared({"train": train, "validation": [clip("walk2", walking(2.2), "someone walks"), train[1]]}, out)
    return out
