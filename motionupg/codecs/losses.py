"""What the motion tokenizer is trained to keep."""

import torch
from torch import Tensor

from motionupg.body.features import LAYOUT

# Rotation and step columns follow from the positions, which are what a user sees.
BLOCK_WEIGHTS = {
    "turn": 0.15,
    "travel": 0.15,
    "height": 0.15,
    "positions": 1.5,
    "rotations": 0.05,
    "steps": 0.1,
    "contacts": 0.1,
}
PATH_WEIGHT, VELOCITY_WEIGHT, ACCELERATION_WEIGHT = 1.0, 15.0, 10.0


def world_joints(features: Tensor) -> Tensor:
    """features: (batch, frames, 263) -> (batch, frames, 22, 3), metres. `features_to_joints` with gradients."""
    half_turns = features[..., LAYOUT.turn]
    heading = 2 * (half_turns.cumsum(1) - half_turns)
    cos, sin = heading.cos(), heading.sin()

    def to_world(x: Tensor, z: Tensor) -> tuple[Tensor, Tensor]:
        return cos * x - sin * z, sin * x + cos * z

    travel = torch.nn.functional.pad(features[:, :-1, LAYOUT.travel], (0, 0, 1, 0))
    root_x, root_z = (step.cumsum(1) for step in to_world(travel[..., :1], travel[..., 1:]))
    root = torch.nn.functional.pad(features[..., LAYOUT.height], (1, 1))
    x, y, z = torch.cat([root, features[..., LAYOUT.positions]], -1).unflatten(-1, (-1, 3)).unbind(-1)
    x, z = to_world(x, z)
    return torch.stack([x + root_x, y, z + root_z], -1)


def masked_mean(error: Tensor, mask: Tensor) -> Tensor:
    """error: (batch, frames, ...); mask: (batch, frames)."""
    return (error.flatten(2).mean(2) * mask).sum() / mask.sum().clamp(min=1)


def reconstruction_loss(decoded: Tensor, features: Tensor, std: Tensor, mask: Tensor) -> Tensor:
    """Column errors, plus errors in the world, where a small bias in the root's steps grows to drift and sliding."""
    error = ((decoded - features) / std).abs()
    loss = sum(weight * masked_mean(error[..., LAYOUT.blocks[name]], mask) for name, weight in BLOCK_WEIGHTS.items())
    drift = world_joints(decoded) - world_joints(features)
    return (
        loss
        + PATH_WEIGHT * masked_mean(drift[:, :, 0].abs(), mask)
        + VELOCITY_WEIGHT * masked_mean(drift.diff(dim=1).abs(), mask[:, 1:])
        + ACCELERATION_WEIGHT * masked_mean(drift.diff(n=2, dim=1).abs(), mask[:, 2:])
    )
