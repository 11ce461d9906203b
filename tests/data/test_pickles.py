import pickle
from pathlib import Path

import numpy as np
import pytest

from motionupg.data.pickles import read_pickled_arrays

GRID = np.arange(6).reshape(2, 3)


@pytest.mark.parametrize("protocol", range(6))
def test_arrays_of_every_protocol_come_back(tmp_path, protocol):
    arrays = {"c": GRID * 1.5, "fortran": np.asfortranarray(GRID), "big": GRID.astype(">f4"), "one": np.float32(2.5)}
    (tmp_path / "a.pkl").write_bytes(pickle.dumps({**arrays, "name": "text"}, protocol))
    np.testing.assert_equal(read_pickled_arrays(tmp_path / "a.pkl"), arrays)


def test_a_pickle_that_names_other_code_is_refused_before_it_runs(tmp_path):
    class Toucher:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "a.pkl").write_bytes(pickle.dumps({"smpl_poses": Toucher()}))
    with pytest.raises(ValueError, match="asks to run pathlib"):
        read_pickled_arrays(tmp_path / "a.pkl")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "data", [b"", pickle.dumps({"a": GRID})[:-20], pickle.dumps([GRID]), pickle.dumps({"a": GRID.astype(object)})]
)
def test_anything_but_a_dictionary_of_numbers_is_refused(tmp_path, data):
    (tmp_path / "a.pkl").write_bytes(data)
    with pytest.raises(ValueError, match=r"a\.pkl is not a pickled dictionary"):
        read_pickled_arrays(tmp_path / "a.pkl")
