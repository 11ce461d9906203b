"""A baseline as one checkpoint: its network, its frozen motion tokenizer and the statistics of its texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from motionupg.baselines.configuration import MAX_STEPS, BaselineConfig
from motionupg.baselines.gpt import MotionGPT
from motionupg.baselines.mdm import MDM
from motionupg.baselines.momask import MoMask
from motionupg.codecs.configuration import FRAMES_PER_STEP
from motionupg.codecs.motion import MotionTokenizer
from motionupg.codecs.stored import StoredModel
from motionupg.inference.requests import Settings

NETWORKS = {"gpt": MotionGPT, "momask": MoMask, "mdm": MDM}


class Baseline(StoredModel):
    config_class = BaselineConfig
    config: BaselineConfig
    main_input_name = "motion"
    accepts_loss_kwargs = False
    _supports_sdpa = True

    def __init__(self, config: BaselineConfig) -> None:
        super().__init__(config)
        self.register_buffer("text_mean", torch.zeros(config.text_count, config.text_width))
        self.register_buffer("text_std", torch.ones(config.text_count, config.text_width))
        self.network: Any = NETWORKS[config.baseline](config)
        self.motion_tokenizer = MotionTokenizer(config.tokenizer_config()) if config.motion_config else None
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        """PyTorch's own, which the modules got when they were made."""

    def _standardised(self, texts: Tensor) -> Tensor:
        """Pooled T5 vectors are nearly all the same vector, and a network is slow to find what differs."""
        return (texts - self.text_mean) / self.text_std

    def forward(
        self, texts: Tensor, withheld: Tensor, motion: Tensor, mask: Tensor, return_loss: bool = True
    ) -> dict[str, Tensor]:
        """`return_loss` makes Trainer expect no labels.

        texts: (batch, texts, text width); withheld: (batch,), the rows that learn to do without them.
        motion: codes (batch, steps, layers), or for MDM features (batch, 4 steps, 263); mask: (batch, steps).
        """
        return {"loss": self.network.loss(self._standardised(texts) * ~withheld[:, None, None], motion, mask)}

    @torch.no_grad()
    def sample(
        self,
        texts: Tensor,
        steps: Sequence[int | None],
        generators: Sequence[np.random.Generator],
        settings: Settings,
    ) -> list[np.ndarray]:
        """Features (4 steps, 263) for each row. Only the GPT takes None for steps, and then chooses."""
        lengths = torch.tensor([each or MAX_STEPS for each in steps], device=self.device)
        mask = torch.arange(int(lengths.max()), device=self.device) < lengths[:, None]
        texts = self._standardised(texts)
        if isinstance(self.network, MotionGPT):
            may_end = torch.tensor([each is None for each in steps], device=self.device)
            motion, mask = self.network.sample(texts, mask, generators, settings, may_end)
        else:
            motion = self.network.sample(texts, mask, generators, settings)
        rows = zip(motion.cpu().numpy(), mask.sum(1).tolist(), strict=True)
        if self.motion_tokenizer is None:
            return [features[: length * FRAMES_PER_STEP] for features, length in rows]
        return self.motion_tokenizer.decode([codes[:length] for codes, length in rows])


AutoConfig.register(BaselineConfig.model_type, BaselineConfig)
AutoModel.register(BaselineConfig, Baseline)
