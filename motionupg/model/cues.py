"""The modules that read cues, the captions and snippets that join the sum of a position, and that guess from them."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from motionupg.model.embedding import Rows
from motionupg.sentences.layouts import STEPS_PER_SECOND
from motionupg.sentences.vocabulary import ABSENT, CUE_LANES

LAYERS = 3
REACH = 2  # tokens on either side that one layer sees
FEATURES_PER_CHANNEL = 3
# Most cues must be heard beside twenty codes. The first lane's joins a single word, which it must not drown.
LOUD, QUIET = 8.0, 0.8
LOUDNESS = (QUIET, *(LOUD for _ in range(CUE_LANES - 1)))


class CueReader(nn.Module):
    """Convolutions bind a side to its limb and verb, and a maximum over the cue passes over what they do not know."""

    def __init__(self, tokens: int, channels: int, width: int) -> None:
        super().__init__()
        self.tokens = nn.Embedding(tokens, channels)
        self.layers = nn.ModuleList(nn.Conv1d(channels, channels, 2 * REACH + 1, padding=REACH) for _ in range(LAYERS))
        self.spot = nn.Linear(channels, FEATURES_PER_CHANNEL * channels)
        self.out = nn.Linear(self.spot.out_features, CUE_LANES * width)
        for weight in self.out.parameters():  # so that a trained model which gains a reader is at first unchanged
            nn.init.zeros_(weight)

    def is_new(self) -> bool:
        return not self.out.weight.any()

    def features(self, cues: Tensor) -> Tensor:
        """cues: (count, tokens), padded with ABSENT -> (count, features) of deviation 1, or zeros for an empty cue."""
        # They are read in one row, with just enough padding between them that none sees the next.
        cues = F.pad(cues, (REACH, 0), value=ABSENT)
        owners, places = ((cues != ABSENT) | (torch.arange(cues.shape[1], device=cues.device) < REACH)).nonzero().T
        row = cues[owners, places]
        present = (row != ABSENT)[:, None]
        states = self.tokens(row.clamp(min=0)) * present
        for layer in self.layers:
            states = states + F.gelu(F.layer_norm(layer(states.T).T, states.shape[1:])) * present
        spotted = self.spot(states) * present
        nothing = spotted.new_zeros(len(cues), spotted.shape[1])
        most = nothing.scatter_reduce(0, owners[:, None].expand_as(spotted), spotted, "amax")
        return F.layer_norm(most, most.shape[1:])

    def forward(self, cues: Tensor) -> Rows:
        rows = self.out(self.features(cues) * self.out.in_features**-0.5).unflatten(1, (CUE_LANES, -1))
        return Rows((rows * rows.new_tensor(LOUDNESS)[:, None]).transpose(0, 1).contiguous(), None)


class CueHead(nn.Module):
    """A hidden state from a position's cues alone: a guess at its tokens, by one who has seen none of those before.

    The backbone can tell most of a step from the last, and so heeds words faintly. This head has nothing else to go
    by. Its loss teaches the reader many times faster, and guidance along its guess makes a movement start on time.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        # Snippets fall among the steps in the same way each second. The last row is for words, which have no clock.
        self.phases = nn.Embedding(STEPS_PER_SECOND + 1, 3 * width // 4)
        self.up, self.down = nn.Linear(width, 3 * width // 4), nn.Linear(3 * width // 4, width)
        nn.init.normal_(self.phases.weight, std=0.1)
        for weight in self.down.parameters():
            nn.init.zeros_(weight)

    def forward(self, summed: Tensor, clock: Tensor) -> Tensor:
        """summed: (..., width), each position's cue rows; clock: (...), its clock lane."""
        worded = clock < 0
        summed = torch.where(worded[..., None], summed * (LOUD / QUIET), summed).to(self.up.weight.dtype)
        phase = self.phases(torch.where(worded, STEPS_PER_SECOND, clock % STEPS_PER_SECOND))
        return summed + self.down(F.gelu(self.up(summed) + phase))
