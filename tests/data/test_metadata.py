import pytest

from motionupg.data.metadata import read_metadata
from motionupg.data.takes import Findings


def read(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    found = Findings()
    return read_metadata(tmp_path / name, found), found


@pytest.mark.parametrize(
    "name, text",
    [
        ("m.csv", 'file_name,captions,start,end,split\na b.bvh,"walks, café",1.5,62,validation\n'),
        ("m.csv", '\ufeffFile Name, Text, Start (s), End (s), Split\r\n\r\na b.bvh , "walks,  café", 1.5s, 1:02, VAL'),
        ("m.csv", "sep=;\nMy takes;;\nfile;caption;start;end;split\n;;;;\na b.bvh;walks, café;1,5;62;dev\n"),
        ("m.csv", ",file_name,captions,start,end,split\n0,a b.bvh,\"['walks, café']\",1.5,62.0,val\n"),
        ("m.tsv", "file_name\tcaption_1\tcaption_2\tstart\tend\tsplit\na b.bvh\twalks, café\t\t1.5\t62\tval\n"),
        ("m.jsonl", '\n{"file_name": "a b.bvh", "text": "walks, café", "start": 1.5, "end": "62", "split": "val"}\r\n'),
    ],
)
def test_one_row_reads_the_same_however_it_was_saved(tmp_path, name, text):
    (row,), found = read(tmp_path, name, text)
    assert (row.file_name, row.split) == ("a b.bvh", "validation")
    assert (row.label.captions, row.label.start, row.label.end) == (["walks, café"], 1.5, 62)
    assert not found.skipped


@pytest.mark.parametrize(
    "line, cause",
    [
        ("b.bvh,walks,soon,", "cannot read the time 'soon'"),
        ("b.bvh,walks,-1,", "cannot read the time '-1'"),
        ('b.bvh,walks,"1,500",', "thousands or decimals"),
        ("b.bvh,walks,,holdout", "unknown split 'holdout'"),
        ("b.bvh,walks, turns, sits,0,train", "more cells than columns"),
        (",walks,,", "no file_name"),
    ],
)
def test_a_bad_row_is_reported_by_line_and_the_rest_kept(tmp_path, line, cause):
    rows, found = read(tmp_path, "m.csv", f"file_name,caption,start,split\na.bvh,runs,,\n{line}\n")
    assert [row.file_name for row in rows if row.label] == ["a.bvh"]
    assert "line 3" in found.skipped[0].message
    assert cause in found.skipped[0].message


@pytest.mark.parametrize(
    "name, text, cause",
    [
        ("m.jsonl", "\n", "has no rows"),
        ("m.csv", "clip,caption\na.bvh,walks\n", "no header with a file_name column"),
        ("m.csv", 'file_name,caption\na.bvh,"walks\nb.bvh,runs\n', "line 2: a quote is not closed"),
        ("m.jsonl", '[\n  {\n    "file_name": "a.bvh"\n  }\n]', "line 1: not a JSON object"),
    ],
)
def test_a_file_with_no_usable_form_stops_the_run(tmp_path, name, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, name, text)


def test_a_column_that_is_not_read_is_named(tmp_path):
    _, found = read(tmp_path, "m.csv", "file_name,start_frame\na.bvh,120\n")
    assert found.notes[0].message.endswith("start_frame")


def test_snippets_may_be_in_finemotions_template(tmp_path):
    (row,), _ = read(tmp_path, "m.csv", "file_name,snippets\na.bvh,Nod. <SEP> <Motionless> <SEP> Bow.\n")
    assert row.label.snippets == ["Nod.", "", "Bow."]
