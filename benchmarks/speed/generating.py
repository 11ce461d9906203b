"""The lines that generate."""

import math
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from itertools import cycle
from statistics import mean

import torch
import transformers

from benchmarks.lora_memory import LLAMA_3B, TINY
from benchmarks.speed.stock import Stock
from benchmarks.speed.timing import Row, seconds
from motionupg.baselines.configuration import BaselineConfig
from motionupg.baselines.modeling import Baseline
from motionupg.baselines.pipeline import BaselinePipeline
from motionupg.inference.pipeline import MotionGenerationPipeline, load_pipeline
from motionupg.model.loading import STARTER
from motionupg.model.modeling import MotionLM
from motionupg.motion.motion import Motion

SECONDS, BATCH, REPEATS = 9.8, 32, 3
PROMPTS = (
    "a person walks in a wide circle",
    "someone waves with the left hand, then bows",
    "a man jogs, stops and looks around",
    "a person picks something up from the floor",
    "a woman does jumping jacks",
    "a person steps backward and sits on a chair",
    "someone throws a ball with the right arm",
    "a person stretches",
)
TIMELINE = ("walk forward", "turn left", "wave the right hand", "jog forward", "jump", "sit down")
T5_BASE = {"d_model": 768, "d_ff": 3072, "num_layers": 12, "num_heads": 12}


@cache
def starter() -> MotionGenerationPipeline:
    pipe = load_pipeline(device="cpu")
    pipe(PROMPTS[0], duration=1, seed=0)
    return pipe


@cache
def planned_batch() -> tuple[list[Motion], float]:
    """A batch with the starter's own plans, which the other lines are given, and the time that it took."""
    motions: list[Motion] = []
    call = partial(starter(), PROMPTS * (BATCH // len(PROMPTS)), duration=SECONDS, seed=0)
    return motions, seconds(lambda: motions.extend(call()))


@cache
def given_batch_seconds() -> float:
    plans = [motion.plan for motion in planned_batch()[0]]
    return seconds(partial(starter(), PROMPTS * (BATCH // len(PROMPTS)), plan=plans, duration=SECONDS, seed=0))


@cache
def given_seconds(pipe: MotionGenerationPipeline) -> float:
    """The mean over the prompts, each with its plan."""
    return mean(
        seconds(partial(pipe, motion.caption, plan=motion.plan, duration=SECONDS, seed=seed), REPEATS)
        for seed, motion in enumerate(planned_batch()[0][: len(PROMPTS)])
    )


def prompt_seconds(pipe: MotionGenerationPipeline | BaselinePipeline, planning: bool) -> float:
    return mean(
        seconds(partial(pipe, prompt, duration=SECONDS, seed=seed, planning=planning), REPEATS)
        for seed, prompt in enumerate(PROMPTS)
    )


def _against_stock(what: str, pipe: MotionGenerationPipeline) -> Row:
    """The baseline's time hardly depends on the plan, so it gets one of middling length."""
    middling = sorted(planned_batch()[0][: len(PROMPTS)], key=lambda each: len(str(each.plan)))[len(PROMPTS) // 2 - 1]
    ours = given_seconds(pipe)
    way, theirs = Stock(pipe).generation([middling], REPEATS)
    return Row(what, ours, f"stock `generate`, {way}", theirs)


def motion() -> Iterator[Row]:
    yield _against_stock("9.8 s from a given plan", starter())


def batch() -> Iterator[Row]:
    ours = given_batch_seconds()
    way, theirs = Stock(starter()).generation(planned_batch()[0], 1)
    yield Row(f"the same, {BATCH} at once", ours, f"stock `generate`, {way}", theirs)


def prompt() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        transformers.T5EncoderModel(transformers.T5Config(**T5_BASE)).save_pretrained(folder)
        transformers.AutoTokenizer.from_pretrained(STARTER, pad_token="<unk>").save_pretrained(folder)
        momask = BaselinePipeline(Baseline(BaselineConfig(baseline="momask", text_encoder=folder, detail="none")))
        momask(PROMPTS[0], duration=1, seed=0)
        theirs = prompt_seconds(momask, False)
    yield Row("a prompt to a Motion, planning off", prompt_seconds(starter(), False), "MoMask with T5", theirs)


def plan() -> Iterator[Row]:
    """Writing takes what a call with planning takes more than the same call with that plan given."""
    making = given_seconds(starter())
    writing = prompt_seconds(starter(), True) - making
    yield Row("writing the plan", writing, "making the motion from it", making, share=True)
    making = given_batch_seconds()
    yield Row(f"the same, {BATCH} at once", planned_batch()[1] - making, "making the motions", making, share=True)


def timeline(duration: float) -> str:
    """Another movement every five seconds."""
    starts = range(0, math.ceil(duration), 5)
    return "\n".join(f"{at}-{min(at + 5, duration):g}s: {text}" for at, text in zip(starts, cycle(TIMELINE)))


def stream() -> Iterator[Row]:
    pipe, lines = starter(), timeline(60)
    first = seconds(lambda: next(pipe.stream(plan=lines, seed=0)), REPEATS)
    whole = seconds(lambda: pipe(plan=lines, seed=0), REPEATS)
    yield Row("first streamed frames of a 60 s timeline", first, "the whole clip", whole, share=True)


def large(tiny: bool) -> Iterator[Row]:
    """The starter's tokenizers, settings and plans, over a large backbone with random weights."""
    tokenizer, device = starter().tokenizer, "cuda" if torch.cuda.is_available() else "cpu"
    shape = TINY | {"vocab_size": len(tokenizer)} if tiny else LLAMA_3B
    config = transformers.LlamaConfig(**shape, tie_word_embeddings=True)
    with torch.device(device):
        backbone = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    codec = load_pipeline(device="cpu").model.motion_tokenizer
    model = MotionLM.from_parts(backbone, codec, sampling=starter().model.config.sampling).to(device).eval()
    pipe = MotionGenerationPipeline(model, tokenizer, device=device).compile()
    given_seconds.__wrapped__(pipe)  # meets every shape, so that no compilation is timed
    yield _against_stock(f"{'tiny' if tiny else '3B'} shape, compiled, 9.8 s from a given plan", pipe)
