import numpy as np
import pytest
import tiny
import torch
from transformers import BertConfig, BertModel


def test_a_text_encoder_that_a_checkpoint_names_is_never_read_from_a_pickle(tmp_path):
    words = tiny.text_tokenizer()
    config = BertConfig(vocab_size=len(words), hidden_size=12, num_hidden_layers=1, intermediate_size=8)
    words.save_pretrained(tmp_path)
    config.save_pretrained(tmp_path)
    torch.save(BertModel(config).state_dict(), tmp_path / "pytorch_model.bin")
    tokenizer = tiny.motion_tokenizer(text_encoder=str(tmp_path), text_encoder_width=12)
    with pytest.raises(OSError, match="safetensors"):
        tokenizer.decode([np.zeros((2, 18), int)], ["a person walks"])
