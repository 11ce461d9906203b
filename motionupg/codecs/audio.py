"""Sound as 40 codes a second: WavTokenizer's, or an envelope's, which needs no weights."""

import math
from abc import ABC, abstractmethod
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from motionupg.codecs.audio_envelope import CODE_SAMPLES, envelope
from motionupg.codecs.digests import digest
from motionupg.formats.audio import AUDIO_RATE

CODES_PER_STEP = 8
ENVELOPE = "envelope"
DEFAULT_WAVTOKENIZER = "swiss-ai/wavtokenizer-large-unify-40token"


class AudioTokenizer(ABC):
    name: str
    codebook: Tensor
    """(size, dim): what each code stands for."""

    def encode(self, wave: np.ndarray) -> np.ndarray:
        """(steps, 8) codes of a mono wave at AUDIO_RATE. Silence fills up the last step of 0.2 s."""
        wave = np.asarray(wave, dtype=np.float32)
        if wave.ndim != 1 or not len(wave) or not np.isfinite(wave).all():
            raise ValueError("a tokenizer takes a mono wave with no NaN, as read_audio gives it")
        whole = np.pad(wave, (0, -len(wave) % (CODES_PER_STEP * CODE_SAMPLES)))
        return self._codes(whole).astype(np.int64).reshape(-1, CODES_PER_STEP)

    @abstractmethod
    def fingerprint(self) -> str:
        """Changes whenever the codes would, so that codes cached under it are never stale."""

    @abstractmethod
    def _codes(self, wave: np.ndarray) -> np.ndarray: ...


class EnvelopeTokenizer(AudioTokenizer):
    """A code is `loudness level * 8 + onset level`, so 0 is silence."""

    LOUDNESS_LEVELS = 16
    ONSET_LEVELS = 8
    # Raise it with any change to `envelope`: trained models depend on what the codes mean.
    VERSION = 1

    def __init__(self) -> None:
        self.name = ENVELOPE
        levels = torch.cartesian_prod(*(torch.linspace(0, 1, n) for n in (self.LOUDNESS_LEVELS, self.ONSET_LEVELS)))
        loudness, onset = levels.T
        # Loudness, onset strength, an accent (both at once), and whether there is any sound and any onset.
        self.codebook = 2 * torch.stack([loudness, onset, loudness * onset, loudness.sign(), onset.sign()], 1) - 1

    def fingerprint(self) -> str:
        return digest([f"{ENVELOPE} {self.VERSION}".encode()])

    def _codes(self, wave: np.ndarray) -> np.ndarray:
        loudness, onset = envelope(wave)
        levels = np.rint(loudness * (self.LOUDNESS_LEVELS - 1))
        return levels * self.ONSET_LEVELS + np.rint(onset * (self.ONSET_LEVELS - 1))


class WavTokenizer(AudioTokenizer):
    """The encoder and quantizer of a WavTokenizer checkpoint. Move `.model` to run it on another device."""

    # In codes. A clip fits one window; the encoder's activations for a whole song would take gigabytes.
    WINDOW = 800
    CONTEXT = 80

    def __init__(self, name: str | Path) -> None:
        from transformers import WavTokenizerEncoderModel

        self.name = str(name)
        try:
            self.model, loading = WavTokenizerEncoderModel.from_pretrained(
                self.name, use_safetensors=True, dtype=torch.float32, output_loading_info=True
            )
        # The Hub client, safetensors and the configuration each raise types of their own.
        except Exception as error:
            raise ValueError(self._unusable("it is missing, damaged or cannot be downloaded")) from error
        config = self.model.config
        if loading["missing_keys"]:
            raise ValueError(self._unusable("its weights are not WavTokenizer's"))
        if (config.sampling_rate, config.hop_length) != (AUDIO_RATE, CODE_SAMPLES):
            raise ValueError(self._unusable(f"it does not make 40 codes a second from {AUDIO_RATE:,} Hz"))
        self.codebook = self.model.quantizer.codebook.embed.detach().clone()

    def fingerprint(self) -> str:
        return digest(self.model.state_dict().values())

    @torch.no_grad()
    def _codes(self, wave: np.ndarray) -> np.ndarray:
        samples = torch.from_numpy(wave).to(self.model.device)
        pieces = []
        for window in range(math.ceil(len(wave) / CODE_SAMPLES / self.WINDOW)):
            start = window * self.WINDOW
            first, last = max(0, start - self.CONTEXT), start + self.WINDOW + self.CONTEXT
            codes = self.model(samples[None, None, first * CODE_SAMPLES : last * CODE_SAMPLES]).audio_codes
            pieces.append(codes[0, 0, start - first :][: self.WINDOW])
        return torch.cat(pieces).cpu().numpy()

    def _unusable(self, cause: str) -> str:
        return f'cannot use the WavTokenizer {self.name}: {cause}; the audio tokenizer "{ENVELOPE}" needs no weights'


def load_audio_tokenizer(name: str | Path) -> AudioTokenizer:
    """The word "envelope", or a WavTokenizer's folder or Hub id."""
    return EnvelopeTokenizer() if str(name).lower() == ENVELOPE else WavTokenizer(name)
