"""The extended vocabulary, the layouts and the tasks."""

import transformers  # noqa: F401  (runs the package's import hook before any module of this room is half loaded)
