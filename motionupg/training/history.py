"""A run's entry in the history that a model's config carries: where its weights and data came from."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import metadata_load
from transformers.utils import cached_file

from motionupg.inference.cards import public_name
from motionupg.model.loading import locate
from motionupg.training.arguments import TrainingArguments
from motionupg.training.sources import TrainingData


def run_record(
    data: TrainingData, args: TrainingArguments, settings: Mapping[str, Any], started_from: str | None
) -> dict[str, Any]:
    """It names folders without their paths, because it is published with the model."""
    return {
        "recipe": Path(sys.argv[0]).name,
        "started_from": started_from and public_name(started_from),
        "inherited_license": started_from and _license(started_from),
        "datasets": data.described,
        "settings": {"mirror": data.mirror, "dataset_weights": data.shares, **settings},
        "notes": args.card,
    }


def _license(model: str) -> str | None:
    """A card is optional, and its writer's mistakes are no reason not to train."""
    with suppress(OSError, ValueError):
        stated = (metadata_load(cached_file(locate(model), "README.md")) or {}).get("license")
        return stated if isinstance(stated, str) else None
    return None
