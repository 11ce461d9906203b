"""Hub cards, from the templates in hub_cards/ and the history that a checkpoint's config carries."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import yaml

from motionupg.body.skeleton import FPS
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.data.dataset import MANIFEST, load_prepared
from motionupg.formats.files import read_json, read_yaml, write_text
from motionupg.model.configuration import MotionLMConfig
from motionupg.model.loading import STARTER
from motionupg.model.modeling import ADAPTER_FACTS

CARD = "README.md"
ADAPTER_CONFIG = "adapter_config.json"
TEMPLATES = Path(__file__).parents[1] / "hub_cards"
UNPUBLISHED = "path/to/this/folder"
NOTES = {"title": str, "description": str, "license": str, "credits": list, "limits": list}
LLAMA_3_VOCABULARY = 128256


def read_mapping(path: Path) -> dict[str, Any]:
    if not isinstance(mapping := read_json(path), dict):
        raise ValueError(f"{path} is damaged: it holds no JSON object")
    return mapping


def kind_of(folder: Path) -> str:
    """The name of a folder's template: model, adapter, baseline, tokenizer or dataset."""
    if (folder / ADAPTER_CONFIG).is_file() and (folder / ADAPTER_FACTS).is_file():
        return "adapter"
    if (folder / "dataset_dict.json").is_file() and (folder / MANIFEST).is_file():
        return "dataset"
    kinds = {MotionLMConfig.model_type: "model", MotionTokenizerConfig.model_type: "tokenizer"}
    kinds["motionupg_baseline"] = "baseline"
    if (folder / "config.json").is_file() and (
        kind := kinds.get(read_mapping(folder / "config.json").get("model_type", ""))
    ):
        return kind
    raise ValueError(f"{folder} is not a finished motion model, adapter, motion tokenizer or prepared dataset")


def is_local(name: str | Path) -> bool:
    return Path(name).expanduser().exists() or not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", str(name))


def public_name(name: str | Path) -> str:
    """A Hub id as it is, and of a folder only its own name."""
    return Path(name).expanduser().resolve().name if is_local(name) else str(name)


def read_notes(notes: Mapping[str, Any] | str | Path | None) -> dict[str, Any]:
    """What only a card's author knows, as a mapping or a YAML file of the keys in NOTES."""
    origin, given = "the card's notes", notes or {}
    if isinstance(given, str | Path):
        origin, given = str(notes), read_yaml(given) or {}
    if not isinstance(given, Mapping):
        raise ValueError(f"{origin} must be a mapping with any of {', '.join(NOTES)}")
    checked = {}
    for key, value in given.items():
        name = str(key).lower().replace("licence", "license")
        if name not in NOTES:
            raise ValueError(f"{origin}: unknown key {key!r}; the keys are {', '.join(NOTES)}")
        texts = value if isinstance(value, list) and NOTES[name] is list else [value]
        if value is not None and not all(isinstance(text, str) for text in texts):
            raise ValueError(f"{origin}: {key} must be text; put quotes round a line that has a colon in it")
        if value:
            checked[name] = texts if NOTES[name] is list else value.strip()
    return checked


@cache
def _sources() -> dict[str, dict[str, str]]:
    return read_yaml(TEMPLATES / "credits.yaml")


def describe_clips(name: str, clips: Any) -> dict[str, Any]:
    """A split's size, and the public sources that its recordings' names point to."""
    rows = clips.select_columns(["recording", "frames", "snippets_by"])[:]
    names = {f"{recording} {by}" for recording, by in zip(rows["recording"], rows["snippets_by"], strict=True)}
    patterns = {key: re.compile(source["pattern"], re.IGNORECASE) for key, source in _sources().items()}
    found = [key for key, pattern in patterns.items() if any(map(pattern.fullmatch, names))]
    return {"name": name, "clips": len(clips), "minutes": round(sum(rows["frames"]) / FPS / 60, 1), "sources": found}


def render_card(
    folder: Path,
    repo_id: str = UNPUBLISHED,
    title: str | None = None,
    notes: Mapping[str, Any] | str | Path | None = None,
    scores: str = "",
    base_model: str | None = None,
) -> str:
    """notes: as for `read_notes`; they replace those of the last run. scores: Markdown. base_model: an adapter's."""
    kind = kind_of(folder)
    config = {} if kind == "dataset" else read_mapping(folder / (ADAPTER_FACTS if kind == "adapter" else "config.json"))
    runs, codec = config.get("history", []), config.get("motion_config") or config
    earlier = [*(codec.get("history", []) if codec is not config else []), *runs]
    own = (runs[-1]["notes"] if runs else {}) | read_notes(notes)
    splits = [describe_clips(*each) for each in load_prepared(folder).items()] if kind == "dataset" else []
    datasets = splits + [dataset for run in earlier for dataset in run["datasets"]]
    credits = [source["credit"] for key, source in _sources().items() if any(key in d["sources"] for d in datasets)]
    credits += [line for each in [*(run["notes"] for run in earlier), own] for line in each.get("credits", ())]
    llama = _llama(config)
    origin = runs[-1]["started_from"] if runs else None
    metadata = {
        "license": f"llama{llama}" if llama else own.get("license"),
        "base_model": base_model or (origin if origin and "/" in origin else None),
        "datasets": sorted({each["name"] for each in datasets if "/" in each["name"]}),
        "tags": ["motionupg", "human-motion", *["text-to-motion"] * (kind in ("model", "adapter", "baseline"))],
    }
    if kind == "dataset":
        files = [{"split": each["name"], "path": f"{each['name']}/*.arrow"} for each in splits]
        metadata["configs"] = [{"config_name": "default", "data_files": files}]
    else:
        metadata["library_name"] = "peft" if kind == "adapter" else "transformers"
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    return templates.get_template(f"{kind}.md").render(
        metadata=yaml.safe_dump({key: value for key, value in metadata.items() if value}).strip(),
        title=own.get("title") or title or repo_id.rpartition("/")[2],
        repo_id=None if repo_id == UNPUBLISHED and folder.resolve() == STARTER.resolve() else repo_id,
        config=config,
        codec=codec,
        runs=runs,
        splits=splits,
        notes=own,
        credits=list(dict.fromkeys(credits)),
        llama=llama,
        base_model=base_model,
        scores=scores.strip(),
        version=version("motionupg"),
    )


def write_card(folder: Path, **options: Any) -> Path:
    """Write a folder's own README.md. options: those of `render_card`."""
    write_text(folder / CARD, render_card(folder, **options))
    return folder / CARD


def renamed_card(card: str, repo_id: str) -> str:
    """A card whose snippet loads from `repo_id`."""
    card = re.sub(r'(pipe = pipeline\("motion-generation").*\)', rf'\g<1>, model="{repo_id}")', card)
    return re.sub(r'(AutoModel\.from_pretrained|load_prepared|load_baseline)\(".*?"\)', rf'\g<1>("{repo_id}")', card)


def _llama(config: Mapping[str, Any]) -> str | None:
    """The version of Llama that a model derives from. A copy under another name is known by its vocabulary."""
    runs = config.get("history", [])
    for run in runs:
        said = f"{run['inherited_license']} {run['started_from']}"
        if match := re.search(r"llama[-_ ]?(3\.[123]|3(?![\db]))", said, re.IGNORECASE):
            return match[1]
    pretrained = not runs or runs[0]["started_from"]
    return "3.2" if pretrained and config.get("text_config", {}).get("vocab_size") == LLAMA_3_VOCABULARY else None
