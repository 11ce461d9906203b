"""The two hand tokenizers: plain VQ-VAEs with one codebook each, apart from the body's."""

import numpy as np
from torch import Tensor, nn

from motionupg.body.features import HAND_LAYOUT, LAYOUT, features_to_joints, joints_to_features
from motionupg.body.hands import attach_hands, hand_poses
from motionupg.codecs.configuration import FRAMES_PER_STEP, MotionTokenizerConfig
from motionupg.codecs.losses import masked_mean
from motionupg.codecs.networks import decoders, encoders
from motionupg.codecs.quantizing import Quantizers, commitment_loss, straight_through

HAND_WIDTH = 45
SCALE = 0.05  # metres: about how far a finger joint strays


def finger_columns(features: np.ndarray) -> np.ndarray:
    """features: (frames, 623) -> (frames, 90), both hands' joints as their forearms see them."""
    return hand_poses(features_to_joints(features)).reshape(len(features), -1)


def with_fingers(body: np.ndarray, fingers: np.ndarray) -> np.ndarray:
    """body: (frames, 263); fingers: (frames, 90) -> (frames, 623), with the body's own foot contacts."""
    features = joints_to_features(attach_hands(features_to_joints(body), fingers.reshape(len(body), 2, -1)))
    features[:, HAND_LAYOUT.contacts] = body[:, LAYOUT.contacts]
    return features


class HandTokenizers(nn.Module):
    def __init__(self, config: MotionTokenizerConfig) -> None:
        super().__init__()
        self.encoders = encoders(2, HAND_WIDTH, config.encoder_width, config.code_dim)
        self.quantizers = Quantizers.new(2, 1, config.hand_codebook_size, config.code_dim)
        self.decoders = decoders(2, config.encoder_width, HAND_WIDTH, inputs=config.code_dim)

    def _latents(self, fingers: Tensor, mask: Tensor) -> Tensor:
        return (self.encoders(fingers.transpose(1, 2) / SCALE, mask).transpose(1, 2) * mask[..., None]).float()

    def _fingers(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.decoders(vectors.transpose(1, 2), mask).transpose(1, 2).float() * SCALE

    def forward(self, fingers: Tensor, mask: Tensor) -> Tensor:
        """The loss. fingers: (batch, 4 steps, 90); mask: (batch, steps)."""
        latents = self._latents(fingers, mask)
        sums, _ = self.quantizers(latents)
        error = (self._fingers(straight_through(latents, sums[-1]), mask) - fingers) / SCALE
        frames = mask.repeat_interleave(FRAMES_PER_STEP, 1)
        steadiness = masked_mean(error.diff(dim=1).abs(), frames[:, 1:])
        return masked_mean(error.abs(), frames) + steadiness + commitment_loss(latents, sums)

    def encode(self, fingers: Tensor, mask: Tensor) -> Tensor:
        return self.quantizers(self._latents(fingers, mask))[1]

    def decode(self, codes: Tensor) -> Tensor:
        """codes: (batch, steps, 2), negative past a clip's end."""
        return self._fingers(self.quantizers.vectors(codes), codes[..., 0] >= 0)
