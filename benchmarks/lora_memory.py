"""Peak memory and speed of LoRA training at the shape of Llama 3.2 3B, in each layout and with the stock recipe.

The weights are random and the clips are made up, so nothing is downloaded. Every clip lasts 9.8 s, which spares the
stock recipe most of its padding.
"""

import argparse
import gc
import re
import tempfile
import time
import zlib
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from peft import get_peft_model
from torch.nn.attention import sdpa_kernel
from trl import get_peft_config

from motionupg.apps.cli import one_line_errors
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.codecs.motion import MotionTokenizer
from motionupg.formats.files import read_yaml
from motionupg.model.modeling import ATTENTION_KERNELS, MotionLM
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import LAYOUTS, Sentence
from motionupg.sentences.vocabulary import ABSENT, IGNORED, TEXT_LANE, Vocabulary
from motionupg.training.arguments import ModelArguments, TrainingArguments
from motionupg.training.collator import collate
from motionupg.training.console import Console
from motionupg.training.language_model import with_lora
from motionupg.training.trainer import Trainer

CONFIG = Path(__file__).parents[1] / "recipes/configs/llama_3b.yaml"
SHAPE = ("vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads")
LLAMA_3B = dict(zip(SHAPE, (128256, 3072, 8192, 28, 24), strict=True), num_key_value_heads=8)
TINY = dict(zip(SHAPE, (512, 32, 64, 1, 2), strict=True), num_key_value_heads=1)
PROJECTIONS = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]
PAPER_BATCH, WARM_STEPS, CLIP_STEPS = 4, 2, 49


class Words:
    """A text tokenizer with a token for each word, digit and mark."""

    bos_token_id = eos_token_id = 0

    def encode(self, text: str, **options: Any) -> list[int]:
        return [zlib.crc32(word.encode()) % TINY["vocab_size"] for word in re.findall(r"[a-z]+|\S", text)]


class Stopwatch(transformers.TrainerCallback):
    def __init__(self) -> None:
        self.times: list[float] = []

    def on_step_end(self, *args: Any, **kwargs: Any) -> None:
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        self.times.append(time.perf_counter())


def made_up(model: MotionLM, count: int) -> list[Sentence]:
    """The same clips in either layout: a caption, and a plan of 12 to 18 lines that last a second or so each."""
    rng, layout = np.random.default_rng(0), LAYOUTS[model.config.layout](model.vocabulary, Words())
    sentences = []
    for _ in range(count):
        starts = np.sort(rng.choice(18, rng.integers(12, 19), replace=False)) / 2
        plan = Plan((at, at + rng.integers(1, 4) / 2, f"raise hand {'a' * int(2 * at + 1)} very high") for at in starts)
        codes = rng.integers(model.vocabulary.body.size, size=(CLIP_STEPS, model.vocabulary.body.count))
        sentences.append(layout.motion("a person walks forward, turns round and waves both hands", plan, codes))
    return sentences


def lane_starts(vocabulary: Vocabulary, words: int) -> np.ndarray:
    """Where each lane's tokens start in one flat vocabulary, and then its size."""
    return np.cumsum([0, words, *(bank.size for bank in vocabulary.banks for _ in range(bank.count))])


def stock_batch(sentences: list[Sentence], first_rows: np.ndarray) -> dict[str, torch.Tensor]:
    """One token a position, from one vocabulary, padded. first_rows: where each lane's tokens start in it."""
    ids = collate(sentences, packing=False)["input_ids"].long()
    present = ids != ABSENT
    lanes = present.byte().argmax(-1)
    tokens = (ids + torch.from_numpy(first_rows)).gather(-1, lanes[..., None])[..., 0].clamp(min=0)
    labels = tokens.masked_fill(lanes == TEXT_LANE, IGNORED)
    return {"input_ids": tokens, "attention_mask": present.any(-1).long(), "labels": labels}


def measure(name: str, kind: type, model: Any, clips: list, collator: Any, steps: int, **settings: Any) -> float:
    """Prints a line, and returns clips a second."""
    gpu, watch = torch.cuda.is_available(), Stopwatch()
    gc.collect()
    if gpu:
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
    with tempfile.TemporaryDirectory() as folder:
        quiet: dict[str, Any] = {"save_strategy": "no", "disable_tqdm": True, "dataloader_num_workers": 0}
        args = TrainingArguments(folder, max_steps=WARM_STEPS + steps, learning_rate=2e-5, **quiet, **settings)
        trainer = kind(model=model, args=args, train_dataset=clips, data_collator=collator, callbacks=[watch])
        for printer in (transformers.PrinterCallback, Console):
            trainer.remove_callback(printer)
        with sdpa_kernel(ATTENTION_KERNELS):  # the stock recipe is spared cuDNN's planning too
            loss = trainer.train().training_loss
    speed = steps * args.train_batch_size / (watch.times[-1] - watch.times[WARM_STEPS - 1])
    peaks = (torch.cuda.max_memory_allocated, torch.cuda.max_memory_reserved)
    memory = "{:.1f} GiB at the peak ({:.1f} reserved)".format(*(peak() / 2**30 for peak in peaks)) if gpu else "no GPU"
    print(
        f"{name}: batch {args.train_batch_size}, checkpointing {'on' if args.activation_checkpointing else 'off'}, "
        f"{np.mean([len(each) for each in clips]):.0f} positions a clip, loss {loss:.2f}, {memory}, "
        f"{speed:.1f} clips a second",
        flush=True,
    )
    trainer.accelerator.free_memory()
    trainer.optimizer = None
    model.unload()
    return speed


def lora_speeds(tiny: bool, steps: int = 4, config_file: Path = CONFIG) -> dict[str, float]:
    """Clips a second in each layout, and with the stock recipe."""
    gpu, config = torch.cuda.is_available(), read_yaml(config_file)
    lora = ModelArguments(**{each.name: config[each.name] for each in fields(ModelArguments) if each.name in config})
    shape = transformers.LlamaConfig(**TINY if tiny else LLAMA_3B, tie_word_embeddings=True)
    with torch.device("cuda" if gpu else "cpu"):
        backbone = transformers.AutoModelForCausalLM.from_config(shape, dtype=torch.bfloat16)
    print(f"{backbone.num_parameters():,} weights on {torch.cuda.get_device_name() if gpu else 'the CPU'}")

    speeds = {}
    lines: dict[str, Any] = {
        "timeline": (config["per_device_train_batch_size"], {}),
        "paper": (PAPER_BATCH, {"code_rank": 0}),
    }
    for layout, (batch, rows) in lines.items():
        codec = MotionTokenizer(MotionTokenizerConfig(codebook_size=16 if tiny else 1024))
        model = MotionLM.from_parts(backbone, codec, layout=layout, **rows)
        vocabulary, clips = model.vocabulary, made_up(model, batch * (WARM_STEPS + steps))
        settings = {name: config[name] for name in ("bf16", "activation_checkpointing")}
        settings["per_device_train_batch_size"] = batch
        speeds[layout] = measure(layout, Trainer, with_lora(model, lora), clips, collate, steps, **settings)
    del model

    sizes = lane_starts(vocabulary, shape.vocab_size)
    backbone.activation_checkpointing_disable()
    backbone.resize_token_embeddings(int(sizes[-1]), pad_to_multiple_of=64, mean_resizing=False)
    adapter = get_peft_config(lora)
    adapter.target_modules, adapter.trainable_token_indices = PROJECTIONS, list(range(sizes[1], sizes[-1]))
    settings["activation_checkpointing"] = False
    stock, collator = get_peft_model(backbone, adapter), partial(stock_batch, first_rows=sizes[:-1])
    return speeds | {"stock": measure("stock", transformers.Trainer, stock, clips, collator, steps, **settings)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="a tiny Llama, to try this script on a CPU")
    parser.add_argument("--steps", type=int, default=4, help="timed steps of each line (default: %(default)s)")
    parser.add_argument("--config", type=Path, default=CONFIG, help="gives LoRA, batch and checkpointing")
    args = parser.parse_args()
    if not (args.tiny or torch.cuda.is_available()):
        parser.exit(1, "The 3B shape needs a GPU; --tiny runs without one.\n")
    speeds = lora_speeds(args.tiny, args.steps, args.config)
    baseline = speeds.pop("stock")
    print("Against stock: " + ", ".join(f"{name} {speed / baseline:.1f}x" for name, speed in speeds.items()))


if __name__ == "__main__":
    with one_line_errors():
        main()
