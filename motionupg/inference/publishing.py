"""Putting a model, an adapter, a motion tokenizer or a dataset on the Hub, with nothing of this machine in it."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi

from motionupg.codecs.audio import ENVELOPE
from motionupg.data.dataset import MANIFEST, SPLITS
from motionupg.formats.files import read_text
from motionupg.inference.cards import (
    ADAPTER_CONFIG,
    CARD,
    is_local,
    kind_of,
    public_name,
    read_mapping,
    renamed_card,
    render_card,
)
from motionupg.model.loading import BUNDLED_AUDIO, read_config
from motionupg.model.modeling import ADAPTER_FACTS

WORDS = ("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
WEIGHTS = ("config.json", "model*.safetensors", "model.safetensors.index.json")
SPLIT_FILES = ("*.arrow", "state.json", "dataset_info.json")
# A run's folder also holds checkpoints, logs and samples, so only what is named here leaves it.
PUBLISHED = {
    "model": (*WEIGHTS, *WORDS, *(f"{BUNDLED_AUDIO}/{name}" for name in WEIGHTS)),
    "adapter": (ADAPTER_CONFIG, "adapter_model.safetensors", ADAPTER_FACTS, *WORDS),
    "tokenizer": WEIGHTS,
    "baseline": WEIGHTS,
    "dataset": (MANIFEST, "dataset_dict.json", *(f"{split}/{name}" for split in SPLITS for name in SPLIT_FILES)),
}
ORIGIN_KEYS = ("_name_or_path", "name_or_path", "tokenizer_file", "vocab_file", "merges_file")


def create_repository(repo_id: str, private: bool | None, token: str | None, repo_type: str = "model") -> str:
    """Its full id. A new repository is private unless `private` is False; an existing one stays as it is."""
    with _hub_errors(repo_id):
        hub = HfApi(token=token)
        return hub.create_repo(repo_id, private=private is not False, repo_type=repo_type, exist_ok=True).repo_id


def push_folder(
    folder: Path,
    repo_id: str,
    private: bool | None = None,
    token: str | None = None,
    *,
    base_model: str | None = None,
    notes: Mapping[str, Any] | str | Path | None = None,
    scores: str = "",
    commit_message: str | None = None,
) -> str:
    """Publish in one commit, and return the address. The folder's own card is used unless there are notes or scores.

    base_model: the Hub id of an adapter's base, if the adapter was trained on a folder.
    """
    kind = kind_of(folder)
    if base_model and kind != "adapter":
        raise ValueError(f"only an adapter has a base model, and {folder} holds a {kind}")
    files: dict[str, Path | bytes] = dict(_matching(folder, PUBLISHED[kind]))
    if not any(name.endswith((".safetensors", ".arrow")) for name in files):
        raise ValueError(f"{folder} holds no safetensors weights and no clips")
    configs = {name: read_mapping(folder / name) for name in files if name.endswith("config.json")}
    if kind == "adapter":
        base_model = _published_base(folder, base_model or configs[ADAPTER_CONFIG]["base_model_name_or_path"])
        configs[ADAPTER_CONFIG]["base_model_name_or_path"] = base_model
    elif kind != "dataset":
        files |= _named_parts(configs["config.json"])
    files |= {name: json.dumps(_anonymous(config), indent=2).encode() for name, config in configs.items()}
    if (folder / CARD).is_file() and not (notes or scores or kind == "adapter"):
        card = read_text(folder / CARD)
    else:
        card = render_card(folder, repo_id, notes=notes, scores=scores, base_model=base_model)

    repo_type = "dataset" if kind == "dataset" else "model"
    repo_id, hub = create_repository(repo_id, private, token, repo_type), HfApi(token=token)
    files[CARD] = renamed_card(card, repo_id).encode()
    if "Built with Llama" in card and not repo_id.rpartition("/")[2].lower().startswith("llama"):
        logging.getLogger(__name__).warning("Llama's licence asks that a shared model's name begin with \"Llama\".")
    with _hub_errors(repo_id):
        # An earlier push's shards, or its adapter, would be loaded in place of this one.
        ours = [pattern for patterns in PUBLISHED.values() for pattern in patterns]
        stale = [
            name
            for name in hub.list_repo_files(repo_id, repo_type=repo_type)
            if name not in files and any(Path("/", name).match(f"/{pattern}") for pattern in ours)
        ]
        operations: list[Any] = [
            *(CommitOperationAdd(*each) for each in files.items()),
            *map(CommitOperationDelete, stale),
        ]
        message = commit_message or f"Upload the {kind}"
        hub.create_commit(repo_id, operations, commit_message=message, repo_type=repo_type)
    return f"{hub.endpoint}/{'datasets/' * (kind == 'dataset')}{repo_id}"


def _matching(folder: Path, patterns: tuple[str, ...]) -> Iterator[tuple[str, Path]]:
    return ((path.relative_to(folder).as_posix(), path) for each in patterns for path in sorted(folder.glob(each)))


def _anonymous(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _anonymous(each) for key, each in value.items() if key not in ORIGIN_KEYS}
    return value


def _named_parts(config: dict[str, Any]) -> dict[str, Path | bytes]:
    """A WavTokenizer that lies in a folder travels with its model, and `config` is changed to say so."""
    encoder = config.get("text_encoder") or (config.get("motion_config") or {}).get("text_encoder")
    if encoder and is_local(encoder):
        raise ValueError(f"others cannot load the text encoder {encoder}; put its Hub id in config.json's text_encoder")
    audio = config.get("audio_tokenizer")
    if audio in (None, ENVELOPE, BUNDLED_AUDIO) or not is_local(audio):
        return {}
    config["audio_tokenizer"] = BUNDLED_AUDIO
    files: dict[str, Path | bytes] = dict(_matching(Path(audio), WEIGHTS))
    files["config.json"] = json.dumps(_anonymous(read_mapping(Path(audio, "config.json"))), indent=2).encode()
    return {f"{BUNDLED_AUDIO}/{name}": file for name, file in files.items()}


def _published_base(adapter: Path, base: str) -> str:
    if is_local(base):
        raise ValueError(
            f"this adapter's base is the folder {public_name(base)}, which others cannot load; push that first, and "
            "give its Hub id as the base model"
        )
    runs = read_mapping(adapter / ADAPTER_FACTS).get("history", [])
    if getattr(read_config(base), "history", []) != runs[:-1]:
        raise ValueError(f"{base} is not the model that this adapter was trained on")
    return base


@contextmanager
def _hub_errors(repo_id: str) -> Iterator[None]:
    try:
        yield
    # The Hub client raises its HTTP library's types too, which share no base with its own.
    except Exception as error:
        denied = getattr(getattr(error, "response", None), "status_code", None) in (401, 403)
        cause = "log in with `hf auth login`, with a token that may write there" if denied else str(error).strip()
        raise ValueError(f"cannot push to {repo_id}: {' '.join(cause.split())}") from error
