"""A Hugging Face causal language model that also reads and writes motion codes."""

from typing import Any

from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import AutoModelForCausalLM, PreTrainedModel

from motionupg.codecs.motion import MotionTokenizer
from motionupg.model.configuration import MotionLMConfig
from motionupg.model.embedding import CodeEmbedding, ComputedRows, FreeRows, Rows
from motionupg.sentences.vocabulary import IGNORED, TEXT_LANE

# cuDNN's attention plans anew for every length, and sentences rarely have the same length twice.
ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
RESIDUAL_BRANCH_ENDS = ("o_proj", "down_proj")


class MotionLM(PreTrainedModel):
    """The backbone, the vocabulary's new rows, and the frozen motion tokenizer that they stand for.

    The name avoids "ForCausalLM", for which Trainer would shift the labels' last axis when it counts them.
    """

    config_class = MotionLMConfig
    config: MotionLMConfig
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    _supports_flash_attn = True
    _keep_in_fp32_modules_strict = ("motion_tokenizer",)

    def __init__(
        self,
        config: MotionLMConfig,
        language_model: PreTrainedModel | None = None,
        motion_tokenizer: MotionTokenizer | None = None,
    ) -> None:
        super().__init__(config)
        self.vocabulary = config.vocabulary
        self.language_model = language_model or AutoModelForCausalLM.from_config(config.text_config)
        self.motion_tokenizer = motion_tokenizer or MotionTokenizer(config.motion_config)
        table = self.get_input_embeddings()
        dims = {name: vectors.shape[-1] for name, vectors in self._codebooks().items()}
        self.code_embedding = CodeEmbedding(self.vocabulary, dims, config.code_rank, table.embedding_dim)
        self.code_embedding.to(table.weight.dtype)
        # Llama has no dropout of its own, and motion data is small enough to be learned by heart.
        self.dropout = nn.Dropout(config.dropout)
        for name, module in self.language_model.named_modules():
            if config.dropout and name.endswith(RESIDUAL_BRANCH_ENDS):
                module.register_forward_hook(self._drop)
        self.post_init()
        self.train()

    @classmethod
    def from_parts(
        cls, language_model: PreTrainedModel, motion_tokenizer: MotionTokenizer, **fields: Any
    ) -> "MotionLM":
        config = MotionLMConfig(
            text_config=language_model.config,
            motion_config=motion_tokenizer.config,
            # Left out, this resets the backbone's attention to one that lets unpadded rows see the future.
            attn_implementation={"": "sdpa", "text_config": language_model.config._attn_implementation},
            **fields,
        )
        return cls(config, language_model, motion_tokenizer)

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

    def get_input_embeddings(self) -> nn.Embedding:
        return self.language_model.get_input_embeddings()

    def get_output_embeddings(self) -> nn.Linear:
        return self.language_model.get_output_embeddings()

    def _codebooks(self) -> dict[str, Tensor]:
        return {self.vocabulary.body.name: self.motion_tokenizer.codebooks}

    def rows(self) -> dict[str, Rows]:
        return self.code_embedding(self._codebooks())

    def embed(self, ids: Tensor, rows: dict[str, Rows]) -> Tensor:
        """ids: (batch, positions, lanes) -> (batch, positions, width), the sum over each position's tokens."""
        text = ids[..., TEXT_LANE]
        embedded = self.get_input_embeddings()(text.clamp(min=0)) * (text >= 0)[..., None]
        for bank in self.vocabulary.banks:
            embedded = embedded + rows[bank.name].embed(ids[..., bank.lanes])
        return embedded

    def hidden_states(self, embedded: Tensor, **backbone_arguments: Any) -> Tensor:
        with sdpa_kernel(ATTENTION_KERNELS):
            return self.language_model.base_model(inputs_embeds=embedded, **backbone_arguments).last_hidden_state

    def forward(
        self,
        input_ids: Tensor,
        labels: Tensor,
        position_ids: Tensor | None = None,
        num_items_in_batch: Tensor | None = None,
        **kwargs: Any,
    ) -> dict[str, Tensor]:
        """The mean loss over all targets. input_ids, labels: (batch, positions, lanes), as in `Sentence`.

        Rows are padded on the right. A row may hold several sentences, each starting at position 0; the backbone
        keeps them apart only if it gets neither a mask nor a cache.
        """
        rows = self.rows()
        embedded = self.dropout(self.embed(input_ids, rows))
        hidden = self.hidden_states(embedded, position_ids=position_ids, use_cache=False).flatten(0, 1)
        labels = labels.flatten(0, 1).long()
        targeted = labels != IGNORED
        counts = targeted.sum(0).tolist()
        # Each lane's targets come first, so that its head runs only where it has one.
        positions = targeted.T.byte().argsort(dim=1, descending=True, stable=True)

        def summed_loss(lanes: slice, head: Any) -> Tensor:
            own = positions[lanes, : max(counts[lanes])]
            logits = head(hidden.index_select(0, own.flatten()).view(*own.shape, hidden.shape[-1]))
            targets = labels.T[lanes].gather(1, own)
            return F.cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="sum")

        # Every head runs even with no targets: distributed training needs the same graph on each process.
        text = summed_loss(slice(TEXT_LANE, TEXT_LANE + 1), self.get_output_embeddings())
        codes = sum(summed_loss(bank.lanes, rows[bank.name].logits) for bank in self.vocabulary.predicted)
        count = max(sum(counts), 1) if num_items_in_batch is None else num_items_in_batch
        text_weight = self.config.text_weight if self.training else 1.0
        return {"loss": (text_weight * text + codes) / count}
