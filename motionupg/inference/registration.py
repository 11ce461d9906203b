"""Tells transformers about the model and its pipeline. `import motionupg` runs this."""

from transformers import AutoConfig, AutoModel
from transformers.pipelines import PIPELINE_REGISTRY

from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.codecs.motion import MotionTokenizer
from motionupg.inference.pipeline import TASK, MotionGenerationPipeline
from motionupg.model.configuration import MotionLMConfig
from motionupg.model.loading import STARTER
from motionupg.model.modeling import MotionLM

for config, model in ((MotionTokenizerConfig, MotionTokenizer), (MotionLMConfig, MotionLM)):
    AutoConfig.register(config.model_type, config)
    AutoModel.register(config, model)

PIPELINE_REGISTRY.register_pipeline(
    TASK, MotionGenerationPipeline, pt_model=AutoModel, default={"model": (str(STARTER), "main")}
)
