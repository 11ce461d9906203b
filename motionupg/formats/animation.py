"""A rig with its joints' local motion: what BVH, glTF and FBX all hold."""

from dataclasses import dataclass, replace

import numpy as np

from motionupg.body.loops import loop_rate
from motionupg.body.rig import Rig
from motionupg.body.rotations import in_axes
from motionupg.body.transforms import resample
from motionupg.body.turns import local_pose, resample_rotations
from motionupg.formats.bvh import Bvh
from motionupg.formats.bvh_channels import write_position, write_rotations


@dataclass(frozen=True, eq=False)
class Animation:
    """translations: (frames, nodes, 3) and rotations: (frames, nodes, 3, 3), each in its parent's axes."""

    rig: Rig
    translations: np.ndarray
    rotations: np.ndarray
    fps: float

    @classmethod
    def of(cls, bvh: Bvh, fps: float) -> "Animation":
        places, turns = bvh.pose()
        return cls(bvh.rig, *local_pose(bvh.rig.parents, places, turns.astype(np.float64)), fps)

    def at_rate(self, fps: float, closed: bool = False) -> "Animation":
        if fps == self.fps:
            return self
        source = loop_rate(len(self.rotations), self.fps, fps) if closed else self.fps
        return Animation(
            self.rig, resample(self.translations, source, fps), resample_rotations(self.rotations, source, fps), fps
        )

    def in_space(self, axes: np.ndarray, scale: float) -> "Animation":
        """With every point, those of the rest pose too, at `scale * axes @ point`."""
        rig = replace(self.rig, offsets=self.rig.offsets @ (scale * axes.T))
        return Animation(rig, self.translations @ (scale * axes.T), in_axes(self.rotations, axes), self.fps)

    def as_bvh(self, like: Bvh) -> Bvh:
        """With the channels of a file that has the same nodes."""
        values = np.ones((len(self.rotations), like.values.shape[1]))
        for node in range(len(like.channels)):
            write_position(like, values, node, self.translations[:, node], self.rig.offsets[node])
        write_rotations(like, values, self.rotations, range(len(like.channels)))
        return Bvh(self.rig, like.channels, values, 1 / self.fps)
