"""FineMotion's three baselines: T2M-GPT, MoMask and MDM, conditioned on coarse and detailed text."""

import transformers  # noqa: F401  (runs the package's import hook before any module of this room is half loaded)
