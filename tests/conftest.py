import gc
import os
from pathlib import Path

import pytest

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OMP_NUM_THREADS", "1")
gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="module")
def short_collections():
    """Each training run asks for a full collection, which would walk all that torch and transformers have imported."""
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """The folder of real sample data that lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no ../shared/data beside the checkout")
    return folder


@pytest.fixture(scope="session", autouse=True)
def own_dataset_cache(tmp_path_factory):
    """Keeps what the recipes cache out of the user's home, and one run's out of the next."""
    import datasets

    datasets.config.HF_DATASETS_CACHE = os.environ["HF_DATASETS_CACHE"] = str(tmp_path_factory.mktemp("datasets"))
