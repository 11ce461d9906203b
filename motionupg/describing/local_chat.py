"""Chat with a Hugging Face model on this machine."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from motionupg.describing.chat import Message, PromptTooLongError


class LocalChat:
    def __init__(self, model: Any, tokenizer: Any, name: str = "") -> None:
        """Wrap a loaded causal language model and its tokenizer, or a vision model and its processor."""
        self.model, self.processor = model, tokenizer
        self.tokenizer = getattr(tokenizer, "tokenizer", tokenizer)
        self.sees = hasattr(tokenizer, "image_processor")
        self.name = name or model.config.name_or_path
        if not getattr(tokenizer, "chat_template", None):
            raise ValueError(f"{self.name or 'the model'} has no chat template; use an instruction-tuned model")
        self._markers = [token.content for token in self.tokenizer.added_tokens_decoder.values() if token.special]

    @classmethod
    def from_pretrained(cls, name: str) -> "LocalChat":
        """Load a folder or a Hub id, onto the accelerator if there is one."""
        import torch
        import transformers

        device = torch.accelerator.current_accelerator(check_available=True)
        dtype = "auto" if device else torch.float32
        try:
            config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            sees = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
            kind = transformers.AutoModelForImageTextToText if sees else transformers.AutoModelForCausalLM
            reader = transformers.AutoProcessor if sees else transformers.AutoTokenizer
            tokenizer = reader.from_pretrained(name, trust_remote_code=False)
            model = kind.from_pretrained(name, dtype=dtype, use_safetensors=True, trust_remote_code=False)
        except (OSError, ValueError, ImportError) as error:
            raise ValueError(f"cannot load the language model {name}: {str(error).strip().splitlines()[0]}") from error
        if (folder := Path(name)).is_dir():
            # A folder may be trained into again, and its old replies must then leave the cache.
            name = f"{folder.resolve()} of {max(path.stat().st_mtime_ns for path in folder.iterdir())}"
        return cls(model.to(device or "cpu"), tokenizer, name)

    def __call__(
        self, messages: Sequence[Message], *, seed: int = 0, temperature: float = 0.0, max_tokens: int = 400
    ) -> str:
        import torch

        inputs = self.processor.apply_chat_template(
            [self._turn(message) for message in messages],
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
        ).to(self.model.device)
        length = inputs["input_ids"].shape[1]
        limit = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        if limit and length + max_tokens > limit:
            raise PromptTooLongError(f"prompt and answer need {length + max_tokens} tokens; the model holds {limit}")
        sampling = (
            {"do_sample": True, "temperature": temperature, "top_p": 0.9} if temperature else {"do_sample": False}
        )
        device = self.model.device
        with torch.random.fork_rng([] if device.type == "cpu" else [device], device_type=device.type):
            torch.manual_seed(seed)
            tokens = self.model.generate(
                **inputs, **sampling, max_new_tokens=max_tokens, pad_token_id=self.tokenizer.eos_token_id
            )
        return self.tokenizer.decode(tokens[0, length:], skip_special_tokens=True).strip()

    def _turn(self, message: Message) -> dict[str, Any]:
        text = message.text
        # The template is tokenized together with the user's words, where a marker would end the turn.
        for marker in self._markers:
            text = text.replace(marker, f"{marker[0]} {marker[1:]}")
        if not self.sees:
            return {"role": message.role, "content": text}
        from PIL import Image

        pictures = [{"type": "image", "image": Image.open(io.BytesIO(message.picture))}] if message.picture else []
        return {"role": message.role, "content": [*pictures, {"type": "text", "text": text}]}
