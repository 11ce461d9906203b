"""The base of the project's own models: they open whole and from safetensors, or not at all."""

from typing import Any

from safetensors import SafetensorError
from transformers import PreTrainedModel


class StoredModel(PreTrainedModel):
    @classmethod
    def from_pretrained(cls, name: Any, *args: Any, output_loading_info: bool = False, **options: Any) -> Any:
        """transformers would fall back on a pickle, and would fill in absent weights at random."""
        options |= {"use_safetensors": True, "output_loading_info": True}
        try:
            model, loading = super().from_pretrained(name, *args, **options)
        except SafetensorError as error:
            raise ValueError(f"the weights of {name} are cut off or damaged: {error}") from error
        if missing := loading["missing_keys"]:
            raise ValueError(f"{name} is not whole: it lacks {len(missing)} weight(s), such as {min(missing)}")
        return (model, loading) if output_loading_info else model
