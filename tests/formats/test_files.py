import pytest

from motionupg.formats.files import read_text, replacing


def test_a_byte_order_mark_and_windows_line_ends_are_not_part_of_the_text(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbfcaf\xc3\xa9\r\nb")
    assert read_text(tmp_path / "a.txt") == "café\nb"


@pytest.mark.parametrize("name, cause", [("gone", "does not exist"), ("latin", "not UTF-8"), (".", "cannot read")])
def test_an_unreadable_file_names_its_cause(tmp_path, name, cause):
    (tmp_path / "latin").write_bytes("café".encode("latin-1"))
    with pytest.raises(ValueError, match=cause):
        read_text(tmp_path / name)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a.txt") as draft:
        draft.write_text("ne")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.txt", "old")]


def test_a_folder_is_replaced_whole(tmp_path):
    for name in ("old", "new"):
        with replacing(tmp_path / "deep" / "out") as draft:
            draft.mkdir()
            (draft / name).touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["deep", "new", "out"]


def test_a_file_never_takes_the_place_of_a_folder(tmp_path):
    (tmp_path / "out" / "work").mkdir(parents=True)
    with pytest.raises(ValueError, match="a folder has that name"), replacing(tmp_path / "out") as draft:
        draft.touch()
    assert (tmp_path / "out" / "work").is_dir()
