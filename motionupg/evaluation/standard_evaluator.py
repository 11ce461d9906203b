"""HumanML3D's own evaluator (Guo et al., CVPR 2022), from the files that its authors publish."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import torch
from torch import nn
from torch.nn.functional import one_hot, pad
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from motionupg.body.features import LAYOUT
from motionupg.data.takes import tidy
from motionupg.evaluation.clips import MAX_CROP, UNIT
from motionupg.evaluation.evaluator import Evaluator
from motionupg.formats.files import read_text

# Each file may lie in the folder itself, or where the authors' download scripts put it.
FILES = {
    "finest.tar": "checkpoints/t2m/text_mot_match/model",
    "mean.npy": "checkpoints/t2m/Comp_v6_KLD01/meta",
    "std.npy": "checkpoints/t2m/Comp_v6_KLD01/meta",
    "our_vab_data.npy": "glove",
    "our_vab_idx.pkl": "glove",
    "texts": "dataset/HumanML3D",
}
MAX_TOKENS = 20
TAGS = ["VERB", "NOUN", "DET", "ADP", "NUM", "AUX", "PRON", "ADJ", "ADV"]
WORD_CLASSES = [
    "anticlockwise back backward clockwise counterclockwise curve down forward left right straight up",
    "arm chin eye face feet foot hand knee leg mouth shoulder thigh waist",
    "ball baseball basketball car chair dumbbell floor handrail stair window",
    "balance bend bring climb dance flap hop jog jump kick kneel lean lift lower pick put raise rotate rub run shuffle "
    "sit spin spread squat stand stop stroll stumble swing throw turn walk wash",
    "angrily angry careful carefully fast happily happy quickly sad sadly slow slowly",
]
OTHER = len(TAGS) + len(WORD_CLASSES)
_CLASS_OF = {word: len(TAGS) + index for index, words in enumerate(WORD_CLASSES) for word in words.split()}


class _Movement(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # The identities stand where the checkpoint's numbering has dropout.
        self.main = nn.Sequential(
            *(
                layer
                for inputs in (LAYOUT.contacts.start, 512)
                for layer in (nn.Conv1d(inputs, 512, 4, 2, 1), nn.Identity(), nn.LeakyReLU(0.2))
            )
        )
        self.out_net = nn.Linear(512, 512)

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        return self.out_net(self.main(frames.mT).mT)


class _Recurrent(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.hidden = nn.Parameter(torch.zeros(2, 1, width))
        self.input_emb = nn.Linear(inputs, width)
        self.gru = nn.GRU(width, width, batch_first=True, bidirectional=True)
        self.output_net = nn.Sequential(
            nn.Linear(2 * width, width), nn.LayerNorm(width), nn.LeakyReLU(0.2), nn.Linear(width, 512)
        )

    def forward(self, steps: torch.Tensor, lengths: list[int]) -> torch.Tensor:
        packed = pack_padded_sequence(self.input_emb(steps), lengths, batch_first=True, enforce_sorted=False)
        _, last = self.gru(packed, self.hidden.repeat(1, len(steps), 1))
        return self.output_net(torch.cat(tuple(last), dim=-1))


class _Text(_Recurrent):
    def __init__(self) -> None:
        super().__init__(300, 512)
        self.pos_emb = nn.Linear(OTHER + 1, 300)


class _DataOnly(pickle.Unpickler):
    """The word index is published as a pickle. Without classes and functions, a pickle cannot run anything."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it asks for {module}.{name}, and only plain data is loaded")


class StandardEvaluator(Evaluator):
    kind = "humanml3d"
    mean: torch.Tensor
    std: torch.Tensor
    vectors: torch.Tensor

    def __init__(self, folder: str | Path) -> None:
        super().__init__()
        paths = {name: _find(Path(folder), name) for name in FILES}
        self.movement_encoder, self.motion_encoder, self.text_encoder = _Movement(), _Recurrent(512, 1024), _Text()
        _read(paths["finest.tar"], self._load_weights)
        self.register_buffer("mean", _read(paths["mean.npy"], lambda path: _array(path, LAYOUT.width, 1)))
        self.register_buffer("std", _read(paths["std.npy"], lambda path: _array(path, LAYOUT.width, 1)))
        self.register_buffer("vectors", _read(paths["our_vab_data.npy"], lambda path: _array(path, 300, 2)))
        self.rows = _read(paths["our_vab_idx.pkl"], self._word_rows)
        self.tokens = _tagged_captions(paths["texts"])
        self.eval()

    @property
    def width(self) -> int:
        return 512

    def _load_weights(self, path: Path) -> None:
        checkpoint = torch.load(path, map_location="cpu", weights_only=True)
        for name, module in self.named_children():
            module.load_state_dict(checkpoint[name])

    def _word_rows(self, path: Path) -> dict[str, int]:
        with path.open("rb") as file:
            rows = dict(_DataOnly(file).load())
        if "unk" not in rows or max(rows.values()) >= len(self.vectors):
            raise ValueError("it does not index our_vab_data.npy")
        return rows

    def _word(self, token: str) -> tuple[int, int]:
        word, _, tag = token.partition("/")
        if word not in self.rows:
            return self.rows["unk"], OTHER
        return self.rows[word], _CLASS_OF.get(word, TAGS.index(tag) if tag in TAGS else OTHER)

    def encode_texts(self, texts: Sequence[str]) -> torch.Tensor:
        sentences = []
        for text in texts:
            if (tokens := self.tokens.get(tidy(text))) is None:
                raise ValueError(f"the standard evaluator needs HumanML3D's tagged words, and texts/ lacks {text!r}")
            sentences.append(torch.tensor([*map(self._word, ["sos/OTHER", *tokens[:MAX_TOKENS], "eos/OTHER"])]))
        rows, classes = pad_sequence(sentences, batch_first=True).to(self.device).unbind(-1)
        words = self.vectors[rows] + self.text_encoder.pos_emb(one_hot(classes, OTHER + 1).float())
        return self.text_encoder(words, [len(sentence) for sentence in sentences])

    def encode_motions(self, features: Sequence[np.ndarray]) -> torch.Tensor:
        clips = [(torch.tensor(clip[:MAX_CROP]).to(self.mean) - self.mean) / self.std for clip in features]
        frames = pad_sequence(clips, batch_first=True)
        # The convolutions see one step past a clip's end. The original pads to 196; two steps of zeros give the same.
        frames = pad(frames, (0, 0, 0, min(2 * UNIT, MAX_CROP - frames.shape[1])))
        steps = self.movement_encoder(frames[..., : LAYOUT.contacts.start])
        return self.motion_encoder(steps, [len(clip) // UNIT for clip in clips])


def _find(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / FILES[name] / name):
        if path.exists():
            return path
    raise ValueError(f"{folder} is not an evaluator: it has no evaluator.json, nor {name} or {FILES[name]}/{name}")


def _read(path: Path, reader: Any) -> Any:
    try:
        return reader(path)
    except (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError, pickle.UnpicklingError) as error:
        cause = " ".join(str(error).split())[:160]
        raise ValueError(f"{path} is not the HumanML3D evaluator's {path.name} ({cause})") from error


def _array(path: Path, width: int, axes: int) -> torch.Tensor:
    array = np.load(path, allow_pickle=False)
    if array.ndim != axes or array.shape[-1] != width:
        raise ValueError(f"its shape is {array.shape}, and it should be {width} wide")
    return torch.tensor(array, dtype=torch.float32)


def _tagged_captions(folder: Path) -> dict[str, list[str]]:
    """Each caption's `word/TAG` tokens, which came from spaCy and cannot be made again exactly."""
    lines = (line.rsplit("#", 3) for path in sorted(folder.glob("*.txt")) for line in read_text(path).splitlines())
    return {tidy(fields[0]): fields[1].split() for fields in lines if len(fields) == 4}
