"""From a prompt to a Motion."""

import transformers  # noqa: F401  (runs the package's import hook before any module of this room is half loaded)
