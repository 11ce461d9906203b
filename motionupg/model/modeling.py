"""A Hugging Face causal language model that also reads and writes motion codes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import AutoModelForCausalLM, PreTrainedModel
from transformers.utils import cached_file

from motionupg.codecs.audio import AudioTokenizer
from motionupg.codecs.configuration import check_format
from motionupg.codecs.motion import MotionTokenizer
from motionupg.codecs.stored import StoredModel
from motionupg.formats.files import read_json
from motionupg.model.attention import RAGGED, Pass, Whole, only_attends
from motionupg.model.configuration import FORMAT_VERSION, OWN_FIELDS, MotionLMConfig
from motionupg.model.cues import CueHead, CueReader
from motionupg.model.embedding import CodeEmbedding, ComputedRows, FreeRows, Rows
from motionupg.sentences.vocabulary import CLOCK_LANE, IGNORED, TEXT_LANE

# cuDNN's attention plans anew for every length, and sentences rarely have the same length twice.
ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
RESIDUAL_BRANCH_ENDS = ("o_proj", "down_proj")
GUESS_STRIDE = 3  # neighbouring positions have much the same cues, so the cue head trains on every third
ADAPTER_FACTS = "motionupg.json"
ADAPTER_FIELDS = ("format_version", "tasks", "sampling", "words", "history")


class MotionLM(StoredModel):
    """The backbone, the vocabulary's new rows, and the frozen motion tokenizer that they stand for.

    The name avoids "ForCausalLM", for which Trainer would shift the labels' last axis when it counts them.
    """

    config_class = MotionLMConfig
    config: MotionLMConfig
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    _supports_flash_attn = True
    _keep_in_fp32_modules_strict = ("motion_tokenizer",)
    compiled_feeders: Any = None  # see `motionupg.model.compiling`

    def __init__(
        self,
        config: MotionLMConfig,
        language_model: PreTrainedModel | None = None,
        motion_tokenizer: MotionTokenizer | None = None,
    ) -> None:
        super().__init__(config)
        self.vocabulary = config.vocabulary
        self.language_model = language_model or AutoModelForCausalLM.from_config(
            config.text_config, trust_remote_code=False
        )
        self.motion_tokenizer = motion_tokenizer or MotionTokenizer(config.motion_config)
        if config.audio_codebook_shape:
            self.register_buffer("audio_codebook", torch.zeros(config.audio_codebook_shape))
        table = self.get_input_embeddings()
        dims = {name: vectors.shape[-1] for name, vectors in self.codebooks().items()}
        summed = config.layout != "paper"
        self.code_embedding = CodeEmbedding(self.vocabulary, dims, config.code_rank, table.embedding_dim, summed)
        self.code_embedding.to(table.weight.dtype)
        self.cue_reader = self.cue_head = None
        if config.cue_width:
            self.cue_reader = CueReader(table.num_embeddings, config.cue_width, table.embedding_dim)
            self.cue_reader.to(table.weight.dtype)
            self.cue_head = CueHead(table.embedding_dim).to(table.weight.dtype)
        # Llama has no dropout of its own, and motion data is small enough to be learned by heart.
        self.dropout = nn.Dropout(config.dropout)
        self._dropout_hooks = [
            module.register_forward_hook(self._drop)
            for name, module in self.language_model.named_modules()
            if config.dropout and name.endswith(RESIDUAL_BRANCH_ENDS)
        ]
        self.post_init()
        self.train()

    @classmethod
    def from_parts(
        cls,
        language_model: PreTrainedModel,
        motion_tokenizer: MotionTokenizer,
        audio: AudioTokenizer | None = None,
        **fields: Any,
    ) -> "MotionLM":
        """New rows over a backbone. fields: those of `MotionLMConfig`."""
        if audio:
            fields |= {"audio_tokenizer": audio.name, "audio_codebook_shape": list(audio.codebook.shape)}
        config = MotionLMConfig(
            text_config=language_model.config,
            motion_config=motion_tokenizer.config,
            # Left out, this resets the backbone's attention to one that lets unpadded rows see the future.
            attn_implementation={"": "sdpa", "text_config": language_model.config._attn_implementation},
            **fields,
        )
        model = cls(config, language_model, motion_tokenizer)
        if audio:
            model.audio_codebook.copy_(audio.codebook)
        return model

    def grown(self, motion_tokenizer: MotionTokenizer, audio: AudioTokenizer | None, cue_width: int = 0) -> "MotionLM":
        """This model with new rows for hands, sound or cues, and all its other weights. It replaces this one."""
        for hook in self._dropout_hooks:
            hook.remove()
        kept = {name: getattr(self.config, name) for name in OWN_FIELDS}
        kept["cue_width"] = self.config.cue_width or cue_width
        model = self.from_parts(self.language_model, motion_tokenizer, audio, **kept)
        if self.cue_reader:
            model.cue_reader, model.cue_head = self.cue_reader, self.cue_head
        old, new, fresh = self.codebooks(), model.codebooks(), set(model.code_embedding.banks)
        for name, bank in self.code_embedding.banks.items():
            if name not in old or (name in new and torch.equal(old[name], new[name])):
                model.code_embedding.banks[name] = bank
                fresh.remove(name)
        # Training makes rows many times longer. Left as they start, new ones would go unheard in a position's sum.
        with torch.no_grad():
            rows = model.rows()
            for name in fresh:
                bank = model.code_embedding.banks[name]
                assert isinstance(bank, FreeRows | ComputedRows)
                bank.stretch(rows[self.vocabulary.body.name].size() / rows[name].size())
        return model

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, FreeRows | ComputedRows):
            module.reset_parameters()

    def _drop(self, module: nn.Module, inputs: Any, output: Tensor) -> Tensor:
        return self.dropout(output)

    def train(self, mode: bool = True) -> "MotionLM":
        super().train(mode)
        # Frozen here, because from_pretrained makes every weight trainable again before it calls eval().
        self.motion_tokenizer.requires_grad_(False).eval()
        return self

    def load_adapter(self, peft_model_id: str | None = None, *args: Any, **kwargs: Any) -> Any:
        """An adapter also brings the tasks that it taught, its sampling settings and its history."""
        facts = {}
        if peft_model_id and (
            path := cached_file(peft_model_id, ADAPTER_FACTS, _raise_exceptions_for_missing_entries=False)
        ):
            facts = read_json(path)
        check_format(facts.get("format_version", 1), FORMAT_VERSION)
        if self.config.cue_width and facts.get("format_version", 1) < 2:
            raise ValueError(
                f"the adapter {peft_model_id} was trained on a base with no cues, such as an earlier starter; use its "
                "run's merged model, or name a copy of that base in its adapter_config.json"
            )
        loaded = super().load_adapter(peft_model_id, *args, **kwargs)
        self.config.update({name: facts[name] for name in ADAPTER_FIELDS if facts.get(name)})
        return loaded

    def get_input_embeddings(self) -> nn.Embedding:
        return self.language_model.get_input_embeddings()

    def get_output_embeddings(self) -> nn.Linear:
        return self.language_model.get_output_embeddings()

    def codebooks(self) -> dict[str, Tensor]:
        vocabulary, tokenizer = self.vocabulary, self.motion_tokenizer
        codebooks = {vocabulary.body.name: tokenizer.quantizers.codebooks}
        if tokenizer.hands:
            codebooks[vocabulary.hands.name] = tokenizer.hands.quantizers.codebooks
        if vocabulary.audio.count:
            codebooks[vocabulary.audio.name] = self.audio_codebook.expand(vocabulary.audio.count, -1, -1)
        return codebooks

    def lane_weights(self) -> Tensor:
        """Each lane's weight in the training loss. Unweighted, words drown among codes, most of them fine ones."""
        weights = torch.ones(self.vocabulary.lanes)
        if self.training:
            weights[TEXT_LANE] = self.config.text_weight
            weights[self.vocabulary.body.lanes] = self.config.layer_decay ** torch.as_tensor(self.vocabulary.layers)
        return weights

    def rows(self) -> dict[str, Rows]:
        dtype = self.get_input_embeddings().weight.dtype  # under LoRA the rows are kept wider than the backbone
        return {name: rows.to(dtype) for name, rows in self.code_embedding(self.codebooks()).items()}

    def cue_rows(self, cues: Tensor) -> Rows:
        """cues: (count, tokens), as from `pool_cues`."""
        assert self.cue_reader is not None
        return self.cue_reader(cues).to(self.get_input_embeddings().weight.dtype)

    def guess(self, cued: Tensor, ids: Tensor) -> Tensor:
        """cued: (..., width), the sums of the cue rows of positions with these ids -> the cue head's states."""
        assert self.cue_head is not None
        return self.cue_head(cued, ids[..., CLOCK_LANE]).to(cued.dtype)

    def embed(self, ids: Tensor, rows: dict[str, Rows]) -> Tensor:
        """ids: (..., lanes) -> (..., width), the sum over each position's tokens."""
        text = ids[..., TEXT_LANE]
        embedded = self.get_input_embeddings()(text.clamp(min=0)) * (text >= 0)[..., None]
        for bank in self.vocabulary.banks:
            embedded = embedded + rows[bank.name].embed(ids[..., bank.lanes])
        return embedded

    def hidden_states(self, embedded: Tensor, **backbone_arguments: Any) -> Tensor:
        with sdpa_kernel(ATTENTION_KERNELS):
            return self.language_model.base_model(inputs_embeds=embedded, **backbone_arguments).last_hidden_state

    @contextmanager
    def ragged_attention(self) -> Iterator[None]:
        """Within this, the backbone is to be called by `ragged_states` alone."""
        config = self.language_model.config
        usual, config._attn_implementation_internal = config._attn_implementation, RAGGED
        try:
            with sdpa_kernel(ATTENTION_KERNELS):
                yield
        finally:
            config._attn_implementation_internal = usual

    def ragged_states(self, embedded: Tensor, positions: Tensor, ragged: Whole | Pass) -> Tensor:
        """`hidden_states` for (positions, width) of several sentences, which `ragged` keeps apart."""
        inputs = {"inputs_embeds": embedded[None], "position_ids": positions[None]}
        return self.language_model.base_model(**inputs, use_cache=False, ragged=ragged).last_hidden_state[0]

    def _drops_padding(self) -> bool:
        """A call for each sentence pays on a CPU alone. Nor could it be replayed for a checkpoint, or compiled."""
        backbone = self.language_model
        compiled = torch.compiler.is_compiling() or any(each._compiled_call_impl for each in backbone.modules())
        if self.device.type != "cpu" or compiled or backbone.is_activation_checkpointing:
            return False
        return backbone.config._attn_implementation == "sdpa" and only_attends(backbone)

    def forward(
        self,
        input_ids: Tensor,
        labels: Tensor,
        position_ids: Tensor | None = None,
        cues: Tensor | None = None,
        num_items_in_batch: Tensor | None = None,
        **kwargs: Any,
    ) -> dict[str, Tensor]:
        """The mean loss over all targets. input_ids, labels: (batch, positions, lanes), as in `Sentence`.

        cues: their table, from `pool_cues`. In training, the loss then includes the cue head's.
        Rows are padded on the right. A row may hold several sentences, each starting at position 0; the backbone
        keeps them apart only if it gets neither a mask nor a cache.
        """
        ragged = None
        if position_ids is not None and self._drops_padding():
            real = (input_ids >= 0).any(-1)
            input_ids, labels, position_ids = input_ids[real], labels[real], position_ids[real]
            ragged = Whole(np.diff([*np.flatnonzero(position_ids == 0), len(position_ids)]).tolist())
        labels = labels.flatten(0, -2).long()
        # First, while the device has no work that these would wait for.
        counts, fewer = ((each != IGNORED).sum(0).tolist() for each in (labels, labels[::GUESS_STRIDE]))
        rows = self.rows()
        cued = None if cues is None else self.cue_rows(cues).embed(input_ids[..., self.vocabulary.cue_lanes])
        embedded = self.embed(input_ids, rows)
        embedded = self.dropout(embedded if cued is None else embedded + cued)
        if ragged and position_ids is not None:
            with self.ragged_attention():
                hidden = self.ragged_states(embedded, position_ids, ragged)
        else:
            hidden = self.hidden_states(embedded, position_ids=position_ids, use_cache=False).flatten(0, 1)
        loss = self._summed_loss(hidden, labels, counts, rows)
        if cued is not None and self.training:
            guessed = self.guess(*(each.flatten(0, -2)[::GUESS_STRIDE] for each in (cued, input_ids)))
            fixed = {name: each.detach() for name, each in rows.items()}
            loss = loss + self._summed_loss(guessed, labels[::GUESS_STRIDE], fewer, fixed)
        return {"loss": loss / (max(sum(counts), 1) if num_items_in_batch is None else num_items_in_batch)}

    def _summed_loss(self, hidden: Tensor, labels: Tensor, counts: list[int], rows: dict[str, Rows]) -> Tensor:
        """hidden: (positions, width); labels: (positions, lanes); counts: the targets in each lane."""
        weights = self.lane_weights().to(labels.device)
        # Each lane's targets come first, so that its head runs only where it has one.
        positions = (labels != IGNORED).T.byte().argsort(dim=1, descending=True, stable=True)

        def of_lanes(lanes: slice, heads: Sequence[Callable[[Tensor], Tensor]]) -> Tensor:
            own = positions[lanes, : max(counts[lanes])]
            states = hidden.index_select(0, own.flatten()).view(*own.shape, hidden.shape[-1]).chunk(len(heads))
            targets = labels.T[lanes].gather(1, own)
            losses = [
                F.cross_entropy(head(some).flatten(0, 1).float(), wanted.flatten(), reduction="none")
                for head, some, wanted in zip(heads, states, targets.chunk(len(heads)), strict=True)
            ]
            return (torch.cat(losses).view_as(targets).sum(1) * weights[lanes]).sum()

        # Every head runs even with no targets: distributed training needs the same graph on each process.
        loss = of_lanes(slice(TEXT_LANE, TEXT_LANE + 1), [self.get_output_embeddings()])
        for bank in self.vocabulary.predicted:
            # One lane's logits fit a CPU's cache, which halves their time.
            parts = rows[bank.name].by_lane() if hidden.is_cpu else [rows[bank.name]]
            loss = loss + of_lanes(bank.lanes, [part.logits for part in parts])
        return loss
