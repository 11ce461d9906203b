"""A plan for any motion, with no model."""

from motionupg.describing.operators import measure
from motionupg.describing.phrasing import phrase
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan


def describe(motion: Motion, detailed: bool = False) -> Plan:
    """What the joints show, in plain words. `detailed` adds every joint angle, closeness and contact."""
    return phrase(measure(motion.joints, detailed)).crop(0, motion.duration)
