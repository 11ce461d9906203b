"""Finding and opening checkpoints."""

import json
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoTokenizer, PreTrainedConfig
from transformers.utils import cached_file, find_adapter_config_file

from motionupg.codecs.audio import AudioTokenizer, load_audio_tokenizer
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.codecs.motion import MotionTokenizer
from motionupg.formats.files import read_json
from motionupg.model.configuration import MotionLMConfig
from motionupg.model.modeling import ADAPTER_FACTS, ADAPTER_FIELDS, MotionLM

STARTER = Path(__file__).parents[1] / "starter"
UNGATED_CONFIG = "recipes/configs/smollm2.yaml"
BUNDLED_AUDIO = "audio_tokenizer"


def locate(name: str | Path) -> str:
    """A folder or a Hub id. The word "starter" names the checkpoint inside the package."""
    if str(name) == "starter":
        return str(STARTER)
    path = Path(name).expanduser()
    looks_local = path.is_absolute() or len(path.parts) > 2 or str(name).startswith(".") or len(path.parts) == 0
    if not path.is_dir() and (looks_local or path.exists() or (len(path.parts) == 2 and path.parent.is_dir())):
        raise ValueError(f"there is no checkpoint folder {name}")
    return str(path.resolve()) if path.is_dir() else str(name)


def choose_device(device: str | None) -> str:
    """The named device, once it is known to work; by default CUDA, MPS or another accelerator if there is one."""
    device = device or str(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    try:
        torch.empty(0, device=device)
    except (AssertionError, ImportError, RuntimeError) as error:
        raise ValueError(f"cannot use device {device!r}: {str(error).splitlines()[0]}") from error
    return device


def holds_adapter(name: str | Path) -> bool:
    """False too where there is nothing to be found, which `read_config` explains."""
    try:
        return bool(find_adapter_config_file(locate(name)))
    except OSError:
        return False


def read_config(name: str | Path, revision: str | None = None) -> PreTrainedConfig:
    place = locate(name)
    if Path(place).is_dir() and not (Path(place) / "config.json").exists():
        hint = "it is an adapter; name the merged model" if holds_adapter(place) else "it has no config.json"
        raise ValueError(f"{name} is not a checkpoint: {hint}")
    try:
        return AutoConfig.from_pretrained(place, revision=revision, trust_remote_code=False)
    except OSError as error:
        if Path(place).is_dir():
            raise ValueError(f"cannot open the checkpoint {name}: {str(error).splitlines()[0]}") from error
        raise ValueError(
            f"cannot open the checkpoint {name}: there is no such folder, and on the Hub it is gated, missing or out "
            f"of reach. For a gated model such as Llama, request access at https://huggingface.co/{name} and run "
            f"`hf auth login`; {UNGATED_CONFIG} trains a backbone that needs neither"
        ) from error


def check_base(adapter: str | Path) -> None:
    base = read_json(find_adapter_config_file(locate(adapter)))["base_model_name_or_path"]
    try:
        read_config(base)
    except ValueError as error:
        raise ValueError(f"the adapter {adapter} needs the base that its adapter_config.json names: {error}") from error


def load_text_tokenizer(name: str | Path, revision: str | None = None) -> Any:
    place = locate(name)
    try:
        return AutoTokenizer.from_pretrained(place, revision=revision, trust_remote_code=False)
    except ValueError as error:
        raise ValueError(f"{name} has no tokenizer.json, or one that is damaged or needs code of its own") from error


def save_checkpoint(model: Any, tokenizer: Any, folder: str | Path, **options: Any) -> None:
    """A model or its adapter, with its text tokenizer, as safetensors and JSON alone."""
    model.save_pretrained(folder, **options)
    tokenizer.save_pretrained(folder, save_jinja_files=False)
    if holds_adapter(folder):
        facts = {name: getattr(model.config, name, None) for name in ADAPTER_FIELDS}
        Path(folder, ADAPTER_FACTS).write_text(json.dumps(facts, indent=2), encoding="utf-8")
        Path(folder, "README.md").unlink(missing_ok=True)  # peft's blank form, with a local path in it


def load_motion_tokenizer(name: str | Path) -> MotionTokenizer:
    """From a folder of its own, or out of a whole model."""
    config = read_config(name)
    if isinstance(config, MotionLMConfig):
        return MotionLM.from_pretrained(locate(name)).motion_tokenizer
    if not isinstance(config, MotionTokenizerConfig):
        raise ValueError(f"{name} holds a {config.model_type} model, not a motion tokenizer")
    return MotionTokenizer.from_pretrained(locate(name))


def audio_tokenizer_name(model: MotionLM) -> str | None:
    """A published model holds its WavTokenizer in a folder of its own, if that had no Hub id."""
    if model.config.audio_tokenizer != BUNDLED_AUDIO:
        return model.config.audio_tokenizer
    files = [
        cached_file(model.name_or_path, name, subfolder=BUNDLED_AUDIO) for name in ("config.json", "model.safetensors")
    ]
    return str(Path(files[0]).parent)


def audio_tokenizer_of(model: MotionLM) -> AudioTokenizer | None:
    """A checkpoint names its audio tokenizer, and holds that tokenizer's codebook to know it by."""
    name = audio_tokenizer_name(model)
    if name is None:
        return None
    tokenizer, known = load_audio_tokenizer(name), model.audio_codebook.float().cpu()
    if tokenizer.codebook.shape != known.shape or not torch.allclose(tokenizer.codebook, known, rtol=1e-2, atol=1e-3):
        raise ValueError(f"the audio tokenizer {name} is no longer the one that this model was trained with")
    return tokenizer
