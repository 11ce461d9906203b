import pytest
import tiny
from tiny_baselines import save_t5


@pytest.fixture(scope="session")
def t5(tmp_path_factory):
    return save_t5(tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return tiny.dataset(tmp_path_factory.mktemp("baselines") / "data")
