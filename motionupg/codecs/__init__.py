"""Tokenizers that turn motion, audio and text into codes."""

import transformers  # noqa: F401  (runs the package's import hook before any module of this room is half loaded)
