import numpy as np
import pytest
import tiny

from motionupg.data.dataset import load_prepared
from motionupg.sentences.layouts import TimelineLayout
from motionupg.sentences.vocabulary import MARKER_LANE, TEXT_LANE, Marker
from motionupg.training.arguments import SentenceArguments
from motionupg.training.examples import Examples
from motionupg.training.takes import Take, cached_takes, read_facts


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    return load_prepared(tiny.dataset(tmp_path_factory.mktemp("examples") / "data"))["train"]


@pytest.fixture(scope="module")
def make(clips):
    model = tiny.model()
    layout = TimelineLayout(model.vocabulary, tiny.text_tokenizer())
    takes = cached_takes(clips, True, [1.0], model.motion_tokenizer)
    return lambda **args: Examples(takes, np.ones(len(takes)), layout, SentenceArguments(**args), 50, seed=0)


def text(examples, tokens):
    return examples.layout.tokenizer.decode(tokens[tokens >= 0], skip_special_tokens=True)


def test_a_mirrored_clip_gets_mirrored_words(clips):
    plain, mirrored = (Take(**row) for row in cached_takes(clips, mirror=True) if row["clip"] == 3)
    assert (plain.captions, mirrored.captions) == (
        ["a person raises the left hand"],
        ["a person raises the right hand"],
    )
    assert (mirrored.snippets[1], mirrored.paragraphs) == ("Raise your right hand.", ["The right hand rises."])
    assert "hand_overhead_right" in {fact.kind for fact in read_facts(mirrored.facts)}


def test_cached_codes_follow_the_tokenizers_weights(clips):
    tokenizer = tiny.motion_tokenizer()
    before = cached_takes(clips, tokenizer=tokenizer)[0]["codes"]
    tokenizer.quantizers[0].codebook = tokenizer.quantizers[0].codebook.roll(1, 1)
    assert cached_takes(clips, tokenizer=tokenizer)[0]["codes"] != before


def test_an_example_depends_on_its_number_alone(make):
    first, second = (make(tasks={"FT2M": 1, "T2FT": 1}, word_noise=0.5) for _ in range(2))
    forwards, backwards = [first[i].ids for i in range(6)], [second[i].ids for i in reversed(range(6))]
    assert [each.tolist() for each in forwards] == [each.tolist() for each in reversed(backwards)]
    assert len({each.tobytes() for each in forwards}) == 6


def test_text_is_dropped_as_often_as_asked_and_some_sentences_see_their_future(make):
    examples = make(tasks={"FT2M": 1}, text_dropout=0.3, focus=0)
    sentences = [examples[index] for index in range(400)]
    bare = [not text(examples, each.ids[:, TEXT_LANE]) for each in sentences]
    assert 0.24 < np.mean(bare) < 0.38
    assert any(Marker.FUTURE in each.ids[:, MARKER_LANE] for each in sentences)


def test_finemotions_snippets_are_answered_in_their_template(make):
    examples = make(tasks={"M2BPMSD": 1})
    answers = {text(examples, examples[index].labels[:, TEXT_LANE]) for index in range(12)}
    template = "<motionless> <sep> raise your {0} hand. <sep> raise your {0} hand. <sep> <motionless>"
    assert answers == {template.format("left"), template.format("right")}


def test_a_caption_to_be_written_is_not_in_its_own_question(make):
    examples = make(tasks={"Mo2T": 1})
    for sentence in (examples[index] for index in range(8)):
        answer = text(examples, sentence.labels[:, TEXT_LANE])
        question = sentence.ids[: np.argmax(sentence.ids[:, MARKER_LANE] == Marker.BOT), TEXT_LANE]
        assert answer.startswith("a person")
        assert answer not in text(examples, question)


def test_a_sentence_is_never_cut_to_fit(make):
    with pytest.raises(ValueError, match="do not fit in max_length 5"):
        make(tasks={"FT2M": 1}, max_length=5)[0]
