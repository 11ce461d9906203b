import csv

import pytest
from poses import walking
from takes import rows_of

from motionupg import Motion
from motionupg.apps.cli import main
from motionupg.data.drafting import caption_from


@pytest.mark.parametrize(
    ("name", "caption"),
    [
        ("ZombieWalk_take03", "zombie walk"),
        ("NPCSneak-L.v2 (copy)", "npc sneak left"),
        ("de\u0301filé 12", "défilé"),
        ("01_07", ""),
    ],
)
def test_a_files_name_gives_its_words_and_not_its_numbering(name, caption):
    assert caption_from(name) == caption


@pytest.fixture
def folder(tmp_path):
    for name in ("sad_walk_01", "=SadTurn, slow", "007"):
        Motion(walking(2)).save(tmp_path / "takes" / f"{name}.bvh")
    return tmp_path / "takes"


def captions(folder, *flags):
    main(["prepare", str(folder), "--out", str(folder.parent / "data"), *flags])
    return {name: row["captions"] for name, row in rows_of(folder.parent / "data").items()}


def test_the_draft_is_used_at_once_and_its_edits_are_kept(folder):
    drafted = {"sad_walk_01": ["sad walk"], "=SadTurn, slow": ["sad turn slow"], "007": []}
    assert captions(folder) == drafted
    draft = folder / "metadata.csv"
    text = draft.read_text("utf-8-sig")
    assert [row[0] for row in csv.reader(text.splitlines())] == [
        "file_name",
        "007.bvh",
        "./=SadTurn, slow.bvh",
        "sad_walk_01.bvh",
    ]
    draft.write_text(text.replace("sad walk", "a person trudges"))
    assert captions(folder) == drafted | {"sad_walk_01": ["a person trudges"]}


def test_nothing_is_drafted_beside_captions_or_against_a_wish(folder):
    assert not any(captions(folder, "--no-draft").values())
    (folder / "007.txt").write_text("a spy walks")
    assert captions(folder)["sad_walk_01"] == []
    assert not (folder / "metadata.csv").exists()
