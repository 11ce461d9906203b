"""Text to motion with a baseline, called as the motion language model's pipeline is."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from motionupg.baselines.configuration import BaselineConfig
from motionupg.baselines.modeling import Baseline
from motionupg.baselines.texts import TextEncoder, detailed_text, texts_to_encode
from motionupg.body.skeleton import FPS
from motionupg.data.dataset import MAX_FRAMES
from motionupg.inference.pipeline import BATCH_SIZE, load_pipeline
from motionupg.inference.rendering import Renderer
from motionupg.inference.requests import Request, Settings, Stage, listed, spread
from motionupg.model.loading import choose_device, holds_adapter, locate, read_config
from motionupg.motion.asking import checked_request
from motionupg.motion.motion import Motion

DEFAULT_FRAMES = 6 * FPS
# No baseline is trained on detailed text alone.
STAND_IN_CAPTION = "a person moves"


class BaselinePipeline:
    def __init__(self, model: Baseline, encoder: TextEncoder | None = None) -> None:
        """encoder: the one that the model names, if it is loaded already."""
        config = model.config
        self.model, self.encoder = model.eval(), encoder or TextEncoder(config.text_encoder, model.device)
        if self.encoder.width != config.text_width:
            raise ValueError(f"the text encoder {config.text_encoder} is not the one that this model was trained with")
        sampling = config.sampling or {}
        self.defaults = Settings(**sampling, planning=False, hands=False)
        self.setting_names, self.reads_plans = tuple(sampling), config.detail != "none"

    def __call__(
        self,
        prompt: Any = None,
        *,
        plan: Any = None,
        duration: Any = None,
        seed: Any = None,
        planning: bool | None = None,
        batch_size: int = BATCH_SIZE,
        **settings: Any,
    ) -> Any:
        """A Motion, or a list of them if the prompt, plan, duration or seed is a list.

        plan: the detailed text. A baseline writes none of its own, whatever `planning` says.
        duration: seconds, up to 10. By default that of a timed plan; else the GPT chooses, and the others take 6.
        settings: any of `setting_names`.
        """
        settings = {name: value for name, value in settings.items() if value is not None}
        if foreign := [name for name in settings if name not in self.setting_names]:
            raise ValueError(
                f"the {self.model.config.baseline} baseline takes no {foreign[0]}; "
                f"its settings are {', '.join(self.setting_names)}"
            )
        if batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}")
        chosen, given = self.defaults.but(**settings), {"prompt": prompt, "plan": plan, "duration": duration}
        many = listed(given | {"seed": seed})
        requests = [self._request(**row) for row in spread(given | {"seed": seed}, many)]
        starts = tqdm(range(0, len(requests), batch_size), unit="batch", delay=2, leave=False)
        motions = [motion for at in starts for motion in self._make(requests[at : at + batch_size], chosen)]
        return motions if many else motions[0]

    def _request(self, prompt: Any, plan: Any, duration: Any, seed: int) -> Request:
        caption, plan, frames, _ = checked_request(prompt, plan, duration, None, MAX_FRAMES // FPS)
        request = Request(caption, plan, frames, seed)
        if plan and not self.reads_plans:
            raise ValueError("this baseline was trained without detailed text, so it takes no plan")
        if frames is None and plan.lines:
            return replace(request, frames=math.ceil(round(plan.end * FPS, 6)))
        if frames is None and self.model.config.baseline != "gpt":
            return replace(request, frames=DEFAULT_FRAMES)
        return request

    def _make(self, requests: Sequence[Request], settings: Settings) -> list[Motion]:
        config, texts = self.model.config, list[str]()
        for request in requests:
            detailed = detailed_text(config.detail, request.plan, request.frames or 0)
            texts += texts_to_encode(config, request.caption or STAND_IN_CAPTION, detailed)
        clips = self.model.sample(
            self.encoder(texts).unflatten(0, (len(requests), -1)),
            [request.frames and request.steps for request in requests],
            [request.generator(Stage.CODES) for request in requests],
            settings,
        )
        return [
            Motion(Renderer(one.frames or len(clip), settings.lock_feet).render(clip), one.plan, one.caption)
            for one, clip in zip(requests, clips, strict=True)
        ]


def load_baseline(name: str | Path, device: str | None = None) -> BaselinePipeline:
    """name: a run's folder, one of its checkpoints, or a Hub id. The device is by default a GPU, if there is one."""
    if not isinstance(config := read_config(name), BaselineConfig):
        raise ValueError(f"{name} holds a {config.model_type} model, not a baseline")
    return BaselinePipeline(Baseline.from_pretrained(locate(name)).to(choose_device(device)))


def load_any_pipeline(name: str | Path, device: str | None = None) -> Any:
    """A baseline's, or a motion language model's."""
    is_baseline = not holds_adapter(name) and isinstance(read_config(name), BaselineConfig)
    return (load_baseline if is_baseline else load_pipeline)(name, device)
