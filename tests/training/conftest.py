import pytest
import tiny

from recipes import QUICK, run


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("recipes")


@pytest.fixture(scope="session")
def data(home):
    return tiny.dataset(home / "data")


@pytest.fixture(scope="session")
def tokenizer(home, data):
    return run("tokenizers/train_motion.py", dataset=data, output_dir=home / "tokenizer", **tiny.TOKENIZER, **QUICK)


@pytest.fixture(scope="session")
def base(home, data, tokenizer):
    text = run("tokenizers/train_text.py", dataset=data, output_dir=home / "text", vocab_size=400)
    flags = QUICK | {"max_steps": 30, "logging_steps": 10, "eval_strategy": "steps", "eval_steps": 30}
    flags |= {"save_strategy": "steps", "save_steps": 30, "report_to": "tensorboard", "learning_rate": 1e-2}
    model = {"motion_tokenizer": tokenizer, "text_tokenizer": text, "architecture": tiny.LLAMA}
    return run("recipes/pretrain.py", dataset=data, output_dir=home / "base", **model, **flags)


@pytest.fixture(scope="session")
def tuned(home, data, base):
    flags = QUICK | {
        "max_steps": 5,
        "lora_r": 4,
        "learning_rate": 1e-2,
        "card": {"credits": ["Takes: our own studio."]},
    }
    return run("recipes/instruct.py", dataset=data, model_name_or_path=base, output_dir=home / "tuned", **flags)
