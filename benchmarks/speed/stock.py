"""The stock recipe: a plain causal language model with every code in its vocabulary, in the paper's order."""

import copy
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
import transformers
from torch.nn.attention import sdpa_kernel

from benchmarks.lora_memory import CLIP_STEPS, lane_starts, stock_batch
from benchmarks.speed.timing import seconds
from motionupg.inference.pipeline import MotionGenerationPipeline
from motionupg.model.modeling import ATTENTION_KERNELS
from motionupg.motion.motion import Motion
from motionupg.sentences.layouts import PaperLayout
from motionupg.sentences.vocabulary import Vocabulary

WARM_TOKENS = 4


class Stock:
    """As large as the pipeline's backbone, with random weights, and with no rows for sound."""

    def __init__(self, pipe: MotionGenerationPipeline) -> None:
        config = copy.deepcopy(pipe.model.config.text_config)
        vocabulary = Vocabulary(pipe.model.config.motion_config, pipe.model.config.max_motion_steps)
        self.layout, self.starts = PaperLayout(vocabulary, pipe.tokenizer), lane_starts(vocabulary, config.vocab_size)
        config.vocab_size = -(-int(self.starts[-1]) // 64) * 64
        with pipe.model.device:
            self.model = transformers.AutoModelForCausalLM.from_config(config, dtype=pipe.model.language_model.dtype)

    def tokens(self, motion: Motion, codes: np.ndarray) -> dict[str, list[int]]:
        sentence = self.layout.motion(motion.caption, motion.plan, codes[:, : self.layout.vocabulary.body.count])
        return {name: row[0].tolist() for name, row in stock_batch([sentence], self.starts[:-1]).items()}

    def generation(self, motions: Sequence[Motion], repeats: int) -> tuple[str, float]:
        """The faster way to `generate` the motions' codes from their plans, and its time.

        It is spared guidance, keeping each code to its own codebook, and decoding.
        """
        lanes = self.layout.vocabulary.body.count
        count = CLIP_STEPS * lanes
        prompts = [self.tokens(each, np.zeros((CLIP_STEPS, lanes), int))["input_ids"][: 1 - count] for each in motions]
        rows = [torch.tensor(each, device=self.model.device) for each in prompts]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1, padding_side="left")
        inputs = {"input_ids": ids.clamp(min=0), "attention_mask": (ids >= 0).long(), "max_new_tokens": count}
        generate = partial(self.model.eval().generate, **inputs, do_sample=True, eos_token_id=None, pad_token_id=0)
        compiling = transformers.CompileConfig(dynamic=False)
        compiling._compile_all_devices = True
        compiled = partial(generate, cache_implementation="static", compile_config=compiling)

        def warm(tokens: torch.Tensor, *args: object, **kwargs: object) -> torch.Tensor:
            return tokens.new_full((len(tokens),), tokens.shape[1] >= ids.shape[1] + WARM_TOKENS, dtype=torch.bool)

        with sdpa_kernel(ATTENTION_KERNELS):  # else cuDNN would plan anew for each length
            for way in (generate, compiled):
                way(stopping_criteria=[warm])
            eager = seconds(generate, repeats)
            # Once it has taken longer than the other, it cannot be the faster.
            times = {"eager": eager, "compiled": seconds(partial(compiled, max_time=1.02 * eager), repeats)}
        return min(times.items(), key=lambda each: each[1])
