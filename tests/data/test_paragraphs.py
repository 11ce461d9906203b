import pytest
from chats import ScriptedChat
from takes import gliding, rows_of

from motionupg.data.dataset import Clip, save_prepared
from motionupg.data.paragraphs import fill_paragraphs
from motionupg.describing.chat import CachedChat
from motionupg.describing.writer import Writer
from motionupg.motion.motion import Motion

NOD, BOW = "The person nods their head.", "The person bows their head."


@pytest.fixture
def dataset(tmp_path):
    features = Motion(gliding(10)).features
    train = [Clip("a", features, snippets=["Nod your head."]), Clip("b", features, paragraphs=["Theirs."])]
    save_prepared({"train": train, "test": [Clip("c", features, snippets=["Bow your head."])]}, tmp_path / "data")
    return tmp_path / "data"


def test_a_stopped_run_changes_nothing_and_resumes_where_it_was(dataset, tmp_path):
    def fill(chat):
        return fill_paragraphs(dataset, Writer(CachedChat(chat, tmp_path / "cache"), count=1), from_snippets=True)

    before = rows_of(dataset)
    with pytest.raises(ValueError, match="down"):
        fill(ScriptedChat(NOD, ValueError("down")))
    assert rows_of(dataset) == before

    chat = ScriptedChat(BOW)
    assert str(fill(chat)) == "Wrote 2 descriptions (10 words) for 2 of 2 clips."
    assert len(chat.heard) == 1
    paragraphs = {"a": [NOD], "b": ["Theirs."], "c": [BOW]}
    assert rows_of(dataset) == {name: {**row, "paragraphs": paragraphs[name]} for name, row in before.items()}


def test_a_limit_keeps_the_other_clips(dataset, tmp_path):
    writer = Writer(ScriptedChat(NOD), count=1)
    fill_paragraphs(dataset, writer, tmp_path / "new", from_snippets=True, limit=1, workers=3)
    assert [row["paragraphs"] for row in rows_of(tmp_path / "new").values()] == [[NOD], ["Theirs."], []]
    assert rows_of(dataset)["a"]["paragraphs"] == []
