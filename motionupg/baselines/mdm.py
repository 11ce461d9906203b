"""(T&DT)-MDM: a transformer that predicts the clean motion from a noised one, after Tevet et al. (ICLR 2023)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from tqdm.auto import tqdm

from motionupg.baselines.configuration import BaselineConfig
from motionupg.baselines.layers import Condition, Encoder, guided, sinusoids
from motionupg.body.features import LAYOUT
from motionupg.codecs.configuration import FRAMES_PER_STEP
from motionupg.codecs.losses import masked_mean
from motionupg.inference.requests import Settings


def cosine_scheduler(steps: int) -> Any:
    try:
        from diffusers import DDPMScheduler
    except ImportError as error:
        raise ValueError("MDM needs diffusers: pip install 'motionupg[diffusion]'") from error
    return DDPMScheduler(
        steps,
        beta_schedule="squaredcos_cap_v2",
        prediction_type="sample",
        clip_sample=False,
        timestep_spacing="trailing",
    )


class MDM(nn.Module):
    mean: Tensor
    std: Tensor

    def __init__(self, config: BaselineConfig) -> None:
        super().__init__()
        self.shape = shape = config.architecture or {}
        width, columns = shape["width"], shape["frames_per_token"] * LAYOUT.width
        with torch.device("cpu"):  # from_pretrained builds modules on the meta device
            self.scheduler = cosine_scheduler(shape["diffusion_steps"])
        self.register_buffer("mean", torch.zeros(LAYOUT.width))
        self.register_buffer("std", torch.ones(LAYOUT.width))
        self.condition = Condition(config, width)
        self.time = nn.Sequential(nn.Linear(width, width), nn.SiLU(), nn.Linear(width, width))
        self.to_tokens, self.to_frames = nn.Linear(columns, width), nn.Linear(width, columns)
        self.encoder = Encoder(shape, shape["layers"])

    def forward(self, texts: Tensor, noised: Tensor, mask: Tensor, times: Tensor) -> Tensor:
        """noised: (batch, frames, 263), standardised; mask: (batch, frames); times: (batch,)."""
        mask = mask[:, :: self.shape["frames_per_token"]]
        prefix = self.condition(texts) + self.time(sinusoids(times, self.shape["width"]))[:, None]
        tokens = self.to_tokens(noised.reshape(*mask.shape, -1))
        return self.to_frames(self.encoder(prefix, tokens, mask)).view_as(noised)

    def loss(self, texts: Tensor, features: Tensor, mask: Tensor) -> Tensor:
        """features: (batch, 4 steps, 263); mask: (batch, steps)."""
        clean, mask = (features - self.mean) / self.std, mask.repeat_interleave(FRAMES_PER_STEP, 1)
        times = torch.randint(self.shape["diffusion_steps"], (len(clean),), device=clean.device)
        noised = self.scheduler.add_noise(clean, torch.randn_like(clean), times)
        return masked_mean((self(texts, noised, mask, times) - clean).square(), mask)

    def sample(
        self, texts: Tensor, mask: Tensor, generators: Sequence[np.random.Generator], settings: Settings
    ) -> Tensor:
        mask = mask.repeat_interleave(FRAMES_PER_STEP, 1)
        # Each row is noised alone and at its own length, so that it gives the same in any batch.
        sources = [torch.Generator().manual_seed(int(generator.integers(2**63))) for generator in generators]
        rows = [
            torch.randn(frames, LAYOUT.width, generator=source).to(mask.device)
            for frames, source in zip(mask.sum(1).tolist(), sources, strict=True)
        ]
        self.scheduler.set_timesteps(self.shape["sampling_steps"])
        for time in tqdm(self.scheduler.timesteps.tolist(), "Denoising", delay=2, leave=False):
            times = torch.full((len(mask),), time, device=mask.device)
            cleaned = guided(self, settings.guidance, texts, pad_sequence(rows, batch_first=True), mask, times)
            rows = [
                self.scheduler.step(clean[: len(row)], time, row, source).prev_sample
                for clean, row, source in zip(cleaned, rows, sources, strict=True)
            ]
        return pad_sequence(rows, batch_first=True) * self.std + self.mean
