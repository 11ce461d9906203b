"""The paper's semantic-aware decoupled motion tokenizer (SDMT)."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from vector_quantize_pytorch import VectorQuantize

from motionupg.body.feature_edits import settle_ends
from motionupg.body.features import HAND_LAYOUT, LAYOUT, body_features
from motionupg.codecs.configuration import FRAMES_PER_STEP, MotionTokenizerConfig, steps_for
from motionupg.codecs.cues import CueEncoder, collect_cues
from motionupg.codecs.digests import digest
from motionupg.codecs.hands import HandTokenizers, finger_columns, with_fingers
from motionupg.codecs.losses import reconstruction_loss
from motionupg.codecs.networks import DiTBlock, MaskedStack, decoders, encoders
from motionupg.codecs.quantizing import Quantizers, commitment_loss, straight_through
from motionupg.codecs.stored import StoredModel
from motionupg.motion.plan import Plan

# Rotation columns add nothing to the positions, and they jump when a bone opposes its raw direction.
ENCODED_BLOCKS = ("turn", "travel", "height", "positions", "steps", "contacts")
LAYER_DROPOUT = 0.25
CLIPS_AT_ONCE = 16
NO_CODE = -1


def pad_features(clips: Sequence[np.ndarray], steps: int | None = None) -> tuple[Tensor, Tensor]:
    """The body's features (batch, 4 steps, 263), and the mask (batch, steps) of real steps."""
    return _padded([settle_ends(body_features(clip)) for clip in clips], steps)


def pad_fingers(clips: Sequence[np.ndarray], steps: int | None = None) -> tuple[Tensor, Tensor]:
    """The same for the fingers (batch, 4 steps, 90) of clips that are 623 wide."""
    return _padded([finger_columns(clip) for clip in clips], steps)


def has_hands(features: np.ndarray) -> bool:
    return features.shape[-1] == HAND_LAYOUT.width


def _padded(clips: Sequence[np.ndarray], steps: int | None) -> tuple[Tensor, Tensor]:
    lengths = torch.tensor([steps_for(len(clip)) for clip in clips])
    steps = steps or int(lengths.max())
    frames = np.arange(steps * FRAMES_PER_STEP)
    padded = np.stack([clip.take(frames, axis=0, mode="clip") for clip in clips], dtype=np.float32)
    return torch.from_numpy(padded), torch.arange(steps) < lengths[:, None]


class MotionTokenizer(StoredModel):
    """Features to codes and back: an encoder and residual codebooks for each body part, and one decoder."""

    config_class = MotionTokenizerConfig
    config: MotionTokenizerConfig
    main_input_name = "body"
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
        self.quantizers = Quantizers.new(parts, config.layers, config.codebook_size, config.code_dim)
        self.cue_encoder = CueEncoder(config) if config.semantic else None
        self.to_parts = MaskedStack([nn.Conv1d(parts * config.code_dim, parts * width, 3, padding=1, groups=parts)])
        self.part_block = DiTBlock(width, config.text_width)
        self.to_body = nn.Linear(parts * width, config.decoder_width)
        self.body_block = DiTBlock(config.decoder_width, config.text_width)
        self.decoder = decoders(1, config.decoder_width, LAYOUT.width)
        self.hands = HandTokenizers(config) if config.hands else None
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear | nn.Conv1d | nn.Embedding):
            module.reset_parameters()
        elif isinstance(module, DiTBlock):
            nn.init.zeros_(module.modulation.weight)
            nn.init.zeros_(module.modulation.bias)
        elif isinstance(module, VectorQuantize):
            module.zero.zero_()  # not saved, so from_pretrained leaves it as uninitialised memory

    def fingerprint(self, hands: bool = True) -> str:
        """Changes with any weight, so that codes cached under it are never stale."""
        weights = self.state_dict().items()
        return digest(tensor.float() for name, tensor in weights if hands or not name.startswith("hands."))

    def _latents(self, features: Tensor, mask: Tensor) -> Tensor:
        # Inside a 16-bit model, transformers loads every buffer of this one as float32.
        normed = F.pad((features - self.mean) / self.std, (0, 1))[..., self.columns.long()]
        return (self.encoders(normed.transpose(1, 2), mask).transpose(1, 2) * mask[..., None]).float()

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
        self,
        body: tuple[Tensor, Tensor] | None = None,
        cues: dict[str, Tensor] | None = None,
        fingers: tuple[Tensor, Tensor] | None = None,
        return_loss: bool = True,
    ) -> dict[str, Tensor]:
        """The loss on what `pad_features` and `pad_fingers` give. `return_loss` makes Trainer expect no labels."""
        losses = [self._body_loss(*body, cues)] if body else []
        if fingers and self.hands:
            losses.append(self.hands(*fingers))
        return {"loss": torch.stack(losses).sum()}

    def _body_loss(self, features: Tensor, mask: Tensor, cues: dict[str, Tensor] | None) -> Tensor:
        latents = self._latents(features, mask)
        sums, _ = self.quantizers(latents)
        quantized = sums[-1]
        if self.training:
            # Some clips decode from their first layers alone, which makes those layers carry the pose.
            clips = torch.arange(len(features), device=features.device)
            shallow = torch.rand(len(features), device=features.device) < LAYER_DROPOUT
            quantized = sums[torch.where(shallow, torch.randint_like(clips, len(sums)), -1), clips]
        decoded = self._features(straight_through(latents, quantized), mask, cues)
        loss = reconstruction_loss(decoded, features, self.std, mask.repeat_interleave(FRAMES_PER_STEP, 1))
        return loss + commitment_loss(latents, sums)

    @torch.no_grad()
    def encode(self, clips: Sequence[np.ndarray]) -> list[np.ndarray]:
        """clips: features (frames, 263 or 623) each -> codes (ceil(frames / 4), lanes) each.

        A clip with no hands has NO_CODE in the hands' lanes. A tokenizer with no hands leaves them out.
        """
        codes = []
        for first in range(0, len(clips), CLIPS_AT_ONCE):
            some = clips[first : first + CLIPS_AT_ONCE]
            features, mask = (each.to(self.device) for each in pad_features(some))
            batch = F.pad(self.quantizers(self._latents(features, mask))[1], (0, 2 * self.config.hands), value=NO_CODE)
            if self.hands and (handed := [index for index, clip in enumerate(some) if has_hands(clip)]):
                fingers = pad_fingers([some[index] for index in handed], mask.shape[1])
                batch[handed, :, -2:] = self.hands.encode(*(each.to(self.device) for each in fingers))
            codes += [row[real] for row, real in zip(batch.cpu().numpy(), mask.cpu().numpy(), strict=True)]
        return codes

    @torch.no_grad()
    def decode(
        self,
        codes: Sequence[np.ndarray],
        captions: Sequence[str] | None = None,
        plans: Sequence[Plan] | None = None,
    ) -> list[np.ndarray]:
        """codes: (steps, lanes) each -> features (4 steps, 263, or 623 with hand codes) each. Texts are optional.

        What comes back from `encode(features)` is close to `settle_ends(features)`.
        """
        captions, plans = captions or [""] * len(codes), plans or [Plan()] * len(codes)
        clips = []
        for first in range(0, len(codes), CLIPS_AT_ONCE):
            some = slice(first, first + CLIPS_AT_ONCE)
            rows = [torch.tensor(row, dtype=torch.long) for row in codes[some]]
            batch = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=NO_CODE).to(self.device)
            body, hands = batch[..., : self.config.body_lanes], batch[..., self.config.body_lanes :]
            cues = collect_cues(self.config, captions[some], plans[some], batch.shape[1])
            cues = {name: value.to(self.device) for name, value in cues.items()}
            features = self._features(self.quantizers.vectors(body), body[..., 0] >= 0, cues).cpu().numpy()
            fingers = self.hands.decode(hands).cpu().numpy() if self.hands else None
            for index, row in enumerate(rows):
                real = np.s_[index, : FRAMES_PER_STEP * len(row)]
                if fingers is None or row[0, -1] == NO_CODE:
                    clips.append(features[real])
                else:
                    clips.append(with_fingers(features[real], fingers[real]))
        return clips
