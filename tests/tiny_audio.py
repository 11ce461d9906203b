"""A tiny real WavTokenizer, and sounds whose timing is known."""

import numpy as np

from motionupg.formats.audio import AUDIO_RATE


def save_tiny_wavtokenizer(folder, codebook_size=256, seed=0):
    """Save a checkpoint whose codes vary with the sound, and return its folder."""
    import torch
    from transformers import WavTokenizerEncoderConfig, WavTokenizerEncoderModel

    config = WavTokenizerEncoderConfig(
        num_filters=4, hidden_size=16, codebook_dim=16, num_lstm_layers=1, codebook_size=codebook_size
    )
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(seed)
        model = WavTokenizerEncoderModel(config).eval()
        # Biases drown the sound in a random encoder, and a Gaussian codebook lies far from all that it puts out.
        for name, parameter in model.named_parameters():
            if "bias" in name:
                parameter.zero_()
        levels = torch.logspace(-2.5, -0.5, codebook_size).repeat_interleave(600)
        model.quantizer.codebook.embed.copy_(model.encoder(levels * torch.randn(1, 1, len(levels)))[0].T)
    model.save_pretrained(folder)
    return folder


def clicks(times, seconds, rate=AUDIO_RATE):
    """A short thump at each of `times`."""
    t = np.arange(round(0.1 * rate)) / rate
    thump = 0.5 * np.sin(2 * np.pi * 150 * t) * np.exp(-t / 0.02)
    wave = np.zeros(round(seconds * rate) + len(thump), np.float32)
    for time in times:
        wave[round(time * rate) :][: len(thump)] += thump
    return wave[: -len(thump)]
