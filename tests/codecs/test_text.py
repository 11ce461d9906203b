import tiny
from transformers import AutoTokenizer


def test_a_saved_vocabulary_spells_any_text_and_folds_case(tmp_path):
    tiny.text_tokenizer().save_pretrained(tmp_path)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    text = "0-1s: sauté, 跳\n1-2s: walk"
    assert tokenizer.decode(tokenizer.encode(text), skip_special_tokens=True) == text
    assert tokenizer.encode("A Person WALKS") == tokenizer.encode("a person walks")
    assert {path.suffix for path in tmp_path.iterdir()} == {".json"}
