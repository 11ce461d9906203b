"""Tokenizers that turn motion and text into codes."""
