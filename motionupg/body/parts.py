"""The six body parts that are tokenized, described and edited on their own."""

from typing import NamedTuple

from motionupg.body.skeleton import Joint


class Part(NamedTuple):
    """A body part: its joints, and how many steps its codes trail the torso's in the timeline layout."""

    name: str
    joints: tuple[Joint, ...]
    lag: int


PARTS = (
    Part("torso", (Joint.PELVIS, Joint.SPINE1, Joint.SPINE2, Joint.SPINE3), 0),
    Part("left_leg", (Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE, Joint.LEFT_FOOT), 1),
    Part("right_leg", (Joint.RIGHT_HIP, Joint.RIGHT_KNEE, Joint.RIGHT_ANKLE, Joint.RIGHT_FOOT), 2),
    Part("head", (Joint.NECK, Joint.HEAD), 1),
    Part("left_arm", (Joint.LEFT_COLLAR, Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST), 2),
    Part("right_arm", (Joint.RIGHT_COLLAR, Joint.RIGHT_SHOULDER, Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST), 3),
)
PART_NAMES = tuple(part.name for part in PARTS)
