"""Motion language models on the Hugging Face stack.

Importing this package makes `transformers.pipeline("motion-generation")` and the Auto classes know its models.
"""

from importlib import import_module

from wrapt import register_post_import_hook

from motionupg.describing.describe import describe
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan

__all__ = ["Motion", "Plan", "describe"]

# torch and transformers take seconds to import, and reading or converting a file needs neither. So the model is
# registered as soon as transformers is there, whichever of the two packages is imported first.
register_post_import_hook(lambda _: import_module("motionupg.inference.registration"), "transformers")
register_post_import_hook(lambda _: import_module("motionupg.baselines.modeling"), "transformers")
