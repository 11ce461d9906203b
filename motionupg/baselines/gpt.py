"""(T&DT)2M-GPT: a causal transformer over the codes of a whole-body VQ-VAE, after Zhang et al. (CVPR 2023)."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional as F

from motionupg.baselines.configuration import MAX_STEPS, BaselineConfig
from motionupg.baselines.layers import Condition, draws, mixed, with_unguided
from motionupg.inference.requests import Settings
from motionupg.model.sampling import Choice


class MotionGPT(nn.Module):
    """The class after the last code of the codebook ends the motion."""

    def __init__(self, config: BaselineConfig) -> None:
        super().__init__()
        shape = config.architecture or {}
        self.end, self.code_noise = config.tokenizer_config().codebook_size, shape["code_noise"]
        self.condition = Condition(config, shape["width"])
        self.transformer = transformers.GPT2Model(
            transformers.GPT2Config(
                vocab_size=self.end + 1,
                n_positions=config.text_count + MAX_STEPS,
                n_embd=shape["width"],
                n_layer=shape["layers"],
                n_head=shape["heads"],
                n_inner=shape["feed_width"],
                activation_function="gelu",
                **dict.fromkeys(("resid_pdrop", "embd_pdrop", "attn_pdrop"), float(shape["dropout"])),
                **dict.fromkeys(("bos_token_id", "eos_token_id")),
            )
        )
        self.head = nn.Linear(shape["width"], self.end + 1, bias=False)

    def loss(self, texts: Tensor, codes: Tensor, mask: Tensor) -> Tensor:
        """codes: (batch, steps, 1); mask: (batch, steps)."""
        codes = inputs = codes[..., 0]
        if self.training:
            wrong = torch.rand(codes.shape, device=codes.device) < self.code_noise
            inputs = torch.where(wrong, torch.randint_like(codes, self.end), codes)
        tokens = torch.cat([self.condition(texts), self.transformer.wte(inputs)], 1)
        hidden = self.transformer(inputs_embeds=tokens, use_cache=False).last_hidden_state[:, texts.shape[1] - 1 :]
        targets = F.pad(codes.masked_fill(~mask, self.end), (0, 1), value=self.end)
        scored = F.pad(mask, (1, 0), value=True)
        return F.cross_entropy(self.head(hidden[scored]), targets[scored])

    def sample(
        self,
        texts: Tensor,
        mask: Tensor,
        generators: Sequence[np.random.Generator],
        settings: Settings,
        may_end: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Codes (batch, steps, 1) and their mask, which is shorter in those rows that may end and chose to."""
        choice, noise = Choice(1, settings.temperature, settings.top_k), draws(generators, mask)
        codes, mask = torch.zeros_like(mask, dtype=torch.long), mask.clone()
        tokens, cache = self.condition(with_unguided(texts, settings.guidance)), transformers.DynamicCache()
        for step in range(mask.shape[1]):
            output = self.transformer(inputs_embeds=tokens, cache=cache, use_cache=True)
            logits = mixed(self.head(output.last_hidden_state[:, -1]), settings.guidance)
            logits[~may_end | (step == 0), self.end] = -torch.inf
            codes[:, step] = choice.draw(logits[None], noise[None, :, step])[0]
            mask[codes[:, step] == self.end, step:] = False
            if not mask[:, step + 1 :].any():
                break
            tokens = self.transformer.wte(codes[:, step, None]).repeat(len(tokens) // len(codes), 1, 1)
        return codes[..., None], mask
