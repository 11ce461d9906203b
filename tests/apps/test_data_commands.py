import argparse

import pytest
from chats import serving
from takes import rows_of, write_takes

from motionupg.apps import judge, prepare, write

ARMS_OUT = "The person holds both arms out."


def run(command, *arguments):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    command.run(parser.parse_args(map(str, arguments)))


@pytest.fixture
def dataset(tmp_path):
    (write_takes(tmp_path / "in", a=40) / "a.txt").write_text("holds a pose")
    run(prepare, tmp_path / "in", "--out", tmp_path / "data")
    return tmp_path / "data"


def test_prepare_takes_overrides_and_ends_with_what_it_kept_and_skipped(tmp_path, capsys):
    source = write_takes(tmp_path / "in", a=41, **{f"short{index}": 2 for index in range(12)})
    run(prepare, source, "--out", tmp_path / "data", "--fps", "40")
    assert rows_of(tmp_path / "data")["a"]["frames"] == 21
    printed = capsys.readouterr().out
    assert printed.splitlines()[1].split()[:3] == ["train", "1", "1"]
    assert "Skipped, too short: 12" in printed and "and 2 more" in printed
    run(prepare, source, "--out", tmp_path / "data", "--verbose")
    assert capsys.readouterr().out.count(".npy") == 12


def test_write_fills_the_paragraphs_through_an_endpoint(dataset, tmp_path):
    with serving(lambda body: f"{ARMS_OUT} Take {body['seed']}.") as (url, requests):
        run(write, dataset, "--model", "big", "--endpoint", url, "--cache", tmp_path / "cache")
    assert [text.startswith(ARMS_OUT) for text in rows_of(dataset)["a"]["paragraphs"]] == [True] * 3
    assert "holds a pose" in requests[0]["messages"][-1]["content"]


def test_judge_prints_a_row_for_each_method(dataset, tmp_path, capsys):
    scores = "detail accuracy: 1\nbody part coverage: 2\ntemporal logic: 3\nnaturalness: 4\nclarity: 5"
    with serving(lambda body: scores if body["model"] == "critic" else ARMS_OUT) as (url, requests):
        chats = ["--model", "big", "--endpoint", url, "--judge", "critic", "--judge-endpoint", url, "--judge-vision"]
        run(judge, dataset, "--split", "train", "--cache", tmp_path / "cache", *chats)
    rows = [line.split()[2::3] for line in capsys.readouterr().out.splitlines() if line.startswith("with")]
    assert rows == [["1.00", "2.00", "3.00", "4.00", "5.00"]] * 2
    assert requests[-1]["messages"][-1]["content"][0]["type"] == "image_url"


def test_judge_names_the_splits_that_there_are(dataset):
    with pytest.raises(ValueError, match="no test split; choose train"):
        run(judge, dataset, "--model", "big")
