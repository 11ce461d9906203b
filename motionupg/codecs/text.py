"""The text vocabulary of a model that starts from nothing."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import sentencepiece
from tokenizers import normalizers
from transformers import LlamaTokenizer, PreTrainedTokenizerFast


@contextmanager
def _room_for_every_letter(vocab_size: int) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "vocab_size" not in str(error):
            raise
        raise ValueError(f"vocab_size {vocab_size} is too small for 256 bytes and the texts' own letters") from error


def train_text_tokenizer(texts: Iterable[str], vocab_size: int) -> PreTrainedTokenizerFast:
    """A sentencepiece BPE of at most `vocab_size` pieces that can spell any text.

    It folds case: a small corpus cannot teach a model that "Jump" and "jump" are one word.
    """
    fold = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    with tempfile.TemporaryDirectory() as folder:
        with (Path(folder) / "tokenizer.model").open("wb") as model, _room_for_every_letter(vocab_size):
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=(line for text in texts for line in fold.normalize_str(text).splitlines()),
                model_writer=model,
                model_type="bpe",
                vocab_size=vocab_size,
                hard_vocab_limit=False,
                byte_fallback=True,
                split_digits=True,
                normalization_rule_name="identity",
                minloglevel=2,
            )
        backend = LlamaTokenizer.from_pretrained(folder, add_bos_token=True).backend_tokenizer
    backend.normalizer = fold
    return PreTrainedTokenizerFast(tokenizer_object=backend, bos_token="<s>", eos_token="</s>", unk_token="<unk>")
