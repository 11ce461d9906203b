"""The paper's layout with prompts built as its Table 1 builds them, in our own words."""

from collections.abc import Sequence

import numpy as np

from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import PaperLayout, Sentence, Sound, join
from motionupg.sentences.tasks import TASKS
from motionupg.sentences.vocabulary import Marker

_ASK = "Make one motion that fits both the {0} and the detailed plan below. Here is the {0}:"
_DETAILS = ". Here is the detailed plan: {}."
_DESCRIBE = "Tell, fluently and in detail, what happens in this motion:"
_PLAN = "Write a detailed plan of movements that would suit this {}:"
_PARTS = ". Say how each of these moves: torso, left leg, right leg, head, left arm and right arm."


class PromptedPaperLayout(PaperLayout):
    """A sentence for which the table has no prompt, such as those of pretraining, stays as it is."""

    def motion(
        self,
        instruction: str,
        plan: Plan,
        codes: np.ndarray,
        future: np.ndarray | None = None,
        sound: Sound | None = None,
        learn_length: bool = False,
    ) -> Sentence:
        if sound is None:
            prompt = self._captioned(instruction) + _DETAILS.format(plan) if instruction else str(plan)
            return super().motion(prompt, Plan(), codes, future, learn_length=learn_length)
        details = self._tokens(self._encode(_DETAILS.format(plan)))
        return join(self._start(_ASK.format(sound.kind)), self._heard(sound), details, self._made(plan, codes, None))

    def length(self, instruction: str) -> Sentence:
        return super().length(self._captioned(instruction) + _DETAILS.format("") if instruction else "")

    def text(self, instruction: str, subject: np.ndarray | Sound | int, answer: Sequence[int]) -> Sentence:
        plain = super().text(instruction, subject, answer)
        if isinstance(subject, Sound):
            question = [self._start(_PLAN.format(subject.kind)), self._heard(subject)]
        elif isinstance(subject, np.ndarray) and instruction in TASKS["Mo2FT"].templates:
            question = [
                self._start(_DESCRIBE),
                self._marker(Marker.SOM),
                self._given(subject),
                self._marker(Marker.EOM),
            ]
        else:
            return plain
        return join(*question, self._tokens(self._encode(_PARTS)), plain[-len(answer) :])

    def _captioned(self, caption: str) -> str:
        return f"{_ASK.format('caption')} {caption.rstrip('.')}"
