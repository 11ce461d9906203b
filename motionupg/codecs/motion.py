"""The paper's semantic-aware decoupled motion tokenizer (SDMT)."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import PreTrainedModel
from vector_quantize_pytorch import VectorQuantize

from motionupg.body.feature_edits import settle_ends
from motionupg.body.features import LAYOUT
from motionupg.codecs.configuration import FRAMES_PER_STEP, MotionTokenizerConfig, steps_for
from motionupg.codecs.cues import CueEncoder, collect_cues
from motionupg.codecs.losses import reconstruction_loss
from motionupg.codecs.networks import DiTBlock, MaskedStack, decoders, encoders
from motionupg.motion.plan import Plan

# Rotation columns add nothing to the positions, and they jump when a bone opposes its raw direction.
ENCODED_BLOCKS = ("turn", "travel", "height", "positions", "steps", "contacts")
COMMITMENT = 0.05
LAYER_DROPOUT = 0.25
CLIPS_AT_ONCE = 16


def pad_features(clips: Sequence[np.ndarray], steps: int | None = None) -> tuple[Tensor, Tensor]:
    """Features (batch, 4 steps, width), each clip's last frame repeated, and the mask (batch, steps) of real steps."""
    lengths = torch.tensor([steps_for(len(clip)) for clip in clips])
    steps = steps or int(lengths.max())
    frames = np.arange(steps * FRAMES_PER_STEP)
    padded = np.stack([settle_ends(clip).take(frames, axis=0, mode="clip") for clip in clips], dtype=np.float32)
    return torch.from_numpy(padded), torch.arange(steps) < lengths[:, None]


class MotionTokenizer(PreTrainedModel):
    """Features to codes and back: an encoder and residual codebooks for each body part, and one decoder."""

    config_class = MotionTokenizerConfig
    config: MotionTokenizerConfig
    main_input_name = "features"
    accepts_loss_kwargs = False
    _supports_sdpa = True

    def __init__(self, config: MotionTokenizerConfig) -> None:
        super().__init__(config)
        parts, width = len(config.parts), config.part_width
        columns = [LAYOUT.columns(part.joints, ENCODED_BLOCKS).tolist() for part in config.parts]
        inputs = -(-max(map(len, columns)) // 8) * 8
        # Column LAYOUT.width is a zero that `_latents` appends, to make the parts equally wide.
        padded = [column for own in columns for column in own + [LAYOUT.width] * (inputs - len(own))]
        self.register_buffer("columns", torch.tensor(padded))
        self.register_buffer("mean", torch.zeros(LAYOUT.width))
        self.register_buffer("std", torch.ones(LAYOUT.width))
        self.encoders = encoders(parts, inputs, config.encoder_width, config.code_dim)
        # A head for each part quantizes all parts in one call, which ResidualVQ cannot do.
        self.quantizers = nn.ModuleList(
            VectorQuantize(
                dim=parts * config.code_dim,
                codebook_dim=config.code_dim,
                codebook_size=config.codebook_size,
                heads=parts,
                separate_codebook_per_head=True,
                decay=0.98,
                dead_code_threshold_ratio=0.03,
                reset_cluster_size_ratio=0.2,
            )
            for _ in range(config.layers)
        )
        self.cue_encoder = CueEncoder(config) if config.semantic else None
        self.to_parts = MaskedStack([nn.Conv1d(parts * config.code_dim, parts * width, 3, padding=1, groups=parts)])
        self.part_block = DiTBlock(width, config.text_width)
        self.to_body = nn.Linear(parts * width, config.decoder_width)
        self.body_block = DiTBlock(config.decoder_width, config.text_width)
        self.decoder = decoders(1, config.decoder_width, LAYOUT.width)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear | nn.Conv1d | nn.Embedding):
            module.reset_parameters()
        elif isinstance(module, DiTBlock):
            nn.init.zeros_(module.modulation.weight)
            nn.init.zeros_(module.modulation.bias)
        elif isinstance(module, VectorQuantize):
            module.zero.zero_()  # not saved, so from_pretrained leaves it as uninitialised memory

    @property
    def codebooks(self) -> Tensor:
        """(lanes, codebook size, code dim)."""
        return torch.stack([quantizer.codebook for quantizer in self.quantizers], 1).flatten(0, 1)

    def fingerprint(self) -> str:
        """Changes with any weight, so that codes cached under it are never stale."""
        digest = hashlib.sha256()
        for tensor in self.state_dict().values():
            digest.update(tensor.float().cpu().numpy().tobytes())
        return digest.hexdigest()

    def _latents(self, features: Tensor, mask: Tensor) -> Tensor:
        normed = F.pad((features - self.mean) / self.std, (0, 1))[..., self.columns]
        return (self.encoders(normed.transpose(1, 2), mask).transpose(1, 2) * mask[..., None]).float()

    @torch.no_grad()
    def _quantize(self, latents: Tensor) -> tuple[Tensor, Tensor]:
        """The sum so far after each layer (layers, batch, steps, parts * dim), and codes (batch, steps, lanes)."""
        books = self.codebooks.unflatten(0, (-1, self.config.layers))
        parts = torch.arange(len(books), device=latents.device)
        sums, codes = [torch.zeros_like(latents)], []
        with torch.autocast(latents.device.type, enabled=False):
            for quantizer, book in zip(self.quantizers, books.unbind(1), strict=True):
                # The library keeps the codebooks. Its own search is several times slower than this one product.
                residual = latents - sums[-1]
                by_part = residual.reshape(-1, len(book), book.shape[-1]).transpose(0, 1)
                scores = torch.baddbmm(book.square().sum(-1)[:, None], by_part, book.mT, alpha=-2)
                codes.append(scores.min(-1).indices.T.reshape(*latents.shape[:2], -1))
                sums.append(sums[-1] + book[parts, codes[-1]].flatten(2))
                if self.training:
                    quantizer.update_indices(residual, codes[-1].squeeze(2))
        return torch.stack(sums[1:]), torch.stack(codes, -1).flatten(2)

    def _features(self, quantized: Tensor, mask: Tensor, cues: dict[str, Tensor] | None) -> Tensor:
        batch, steps = mask.shape
        count = len(self.config.parts)
        text = quantized.new_zeros(batch, count + 1, steps, self.config.text_width)
        if cues is not None and self.cue_encoder is not None:
            text = self.cue_encoder(cues, text)
        parts = self.to_parts(quantized.transpose(1, 2), mask).reshape(batch * count, -1, steps).transpose(1, 2)
        parts = self.part_block(parts, text[:, :count].flatten(0, 1), mask.repeat_interleave(count, 0))
        body = self.to_body(parts.unflatten(0, (batch, count)).transpose(1, 2).flatten(2))
        body = self.body_block(body, text[:, count], mask)
        return self.decoder(body.transpose(1, 2), mask).transpose(1, 2).float() * self.std + self.mean

    def forward(
        self, features: Tensor, mask: Tensor, cues: dict[str, Tensor] | None = None, return_loss: bool = True
    ) -> dict[str, Tensor]:
        """The training pass, on the output of `pad_features`. `return_loss` tells Trainer that no labels are needed."""
        latents = self._latents(features, mask)
        sums, _ = self._quantize(latents)
        quantized = sums[-1]
        if self.training:
            # Some clips decode from their first layers alone, which makes those layers carry the pose.
            clips = torch.arange(len(features), device=features.device)
            shallow = torch.rand(len(features), device=features.device) < LAYER_DROPOUT
            quantized = sums[torch.where(shallow, torch.randint_like(clips, len(sums)), -1), clips]
        decoded = self._features(latents + (quantized - latents).detach(), mask, cues)
        loss = reconstruction_loss(decoded, features, self.std, mask.repeat_interleave(FRAMES_PER_STEP, 1))
        return {"loss": loss + COMMITMENT * (latents - sums).square().mean()}

    @torch.no_grad()
    def encode(self, clips: Sequence[np.ndarray]) -> list[np.ndarray]:
        """clips: features (frames, 263) each -> codes (ceil(frames / 4), lanes) each."""
        codes = []
        for first in range(0, len(clips), CLIPS_AT_ONCE):
            features, mask = pad_features(clips[first : first + CLIPS_AT_ONCE])
            _, batch = self._quantize(self._latents(features.to(self.device), mask.to(self.device)))
            codes += [row[real] for row, real in zip(batch.cpu().numpy(), mask.numpy(), strict=True)]
        return codes

    @torch.no_grad()
    def decode(
        self,
        codes: Sequence[np.ndarray],
        captions: Sequence[str] | None = None,
        plans: Sequence[Plan] | None = None,
    ) -> list[np.ndarray]:
        """codes: (steps, lanes) each -> features (4 steps, 263) each. Captions and plans are optional.

        What comes back from `encode(features)` is close to `settle_ends(features)`.
        """
        captions, plans = captions or [""] * len(codes), plans or [Plan()] * len(codes)
        lanes = torch.arange(self.config.lanes, device=self.device)
        clips = []
        for first in range(0, len(codes), CLIPS_AT_ONCE):
            some = slice(first, first + CLIPS_AT_ONCE)
            rows = [torch.tensor(row, dtype=torch.long) for row in codes[some]]
            batch = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1).to(self.device)
            vectors = self.codebooks[lanes, batch].unflatten(2, (-1, self.config.layers)).sum(3).flatten(2)
            cues: dict[str, Any] = collect_cues(self.config, captions[some], plans[some], batch.shape[1])
            cues = {name: value.to(self.device) for name, value in cues.items()}
            features = self._features(vectors, batch[..., 0] >= 0, cues).cpu().numpy()
            clips += [clip[: FRAMES_PER_STEP * len(row)] for clip, row in zip(features, rows, strict=True)]
        return clips
