"""What the files in tests/stored mean: outputs that were recorded by the release that wrote them."""

import json
import zlib

import numpy as np
from tiny_audio import clicks
from transformers import AutoModel, pipeline

from motionupg import Motion, Plan
from motionupg.body.features import features_to_joints
from motionupg.data.dataset import load_prepared, row_clip

CAPTION, PLAN = "a person walks forward", "0-0.5s: turn left; 0.5-1s: raise the left hand"
GREEDY = {"temperature": 0, "guidance": 2, "side_guidance": 0, "planning": False, "lock_feet": False, "seed": 0}
CLIP_FIELDS = "id recording start captions snippets snippets_by paragraphs mirrored excerpt segment sound"


def clips():
    return [(split, row_clip(row)) for split, rows in load_prepared("dataset").items() for row in rows]


def dataset_outputs():
    rows = [
        [split, clip.features.shape, zlib.crc32(clip.features.tobytes() + clip.audio)]
        + [getattr(clip, name) for name in CLIP_FIELDS.split()]
        for split, clip in clips()
    ]
    return {"rows": np.array(json.dumps(rows))}


def tokenizer_outputs():
    tokenizer = AutoModel.from_pretrained("tokenizer")
    codes = tokenizer.encode([clip.features for _, clip in clips()])
    decoded = tokenizer.decode(codes[:1], [CAPTION], [Plan.parse(PLAN)])[0]
    return {"codes": np.concatenate(codes), "decoded": decoded[::4]}


def model_outputs(folder):
    """Poses are relative to the pelvis, because where a motion is put on the floor is no part of a checkpoint."""
    pipe = pipeline("motion-generation", model=folder, device="cpu")
    made = {"text": pipe(CAPTION, plan=PLAN, duration=1, **GREEDY)}
    if "S2G" in pipe.model.config.tasks:
        made["speech"] = pipe(speech=(clicks([0.2, 0.7], 1), 24000), **GREEDY)
    outputs = {name: (motion.joints - motion.joints[:, :1])[::4] for name, motion in made.items()}
    outputs["tasks"] = np.array(pipe.model.config.tasks)
    if "Mo2T" in pipe.model.config.tasks:
        outputs["caption"] = np.array(pipe.caption(Motion(features_to_joints(clips()[1][1].features)))[:20])
    return outputs


def outputs(name):
    """Call this in the version's folder: the adapter names its base by a relative path."""
    return {"dataset": dataset_outputs, "tokenizer": tokenizer_outputs}.get(name, lambda: model_outputs(name))()
