from motionupg.motion.finemotion import from_template, to_template


def test_snippets_fill_the_published_template():
    snippets = ["", "Turn to the left.", ""]
    assert to_template(snippets) == "<Motionless> <SEP> Turn to the left. <SEP> <Motionless>"
    assert from_template(to_template(snippets)) == snippets


def test_no_text_differs_from_no_movement():
    assert (to_template([]), to_template([" "])) == ("<EMPTY>", "<Motionless>")
    assert (from_template("<EMPTY>"), from_template("<Motionless>")) == ([], [""])


def test_markers_are_read_in_any_case_and_spacing():
    assert from_template("<motionless><sep>\n Lean  back. ") == ["", "Lean back."]
