from poses import raising_hand, turning

import motionupg
from motionupg.apps.cli import main


def test_the_printed_plan_is_the_plan_of_the_file(tmp_path, capsys):
    path = motionupg.Motion(raising_hand()).save(tmp_path / "my take.bvh")
    main(["describe", str(path)])
    plan = motionupg.Plan.parse(capsys.readouterr().out)
    assert plan.snippets(6)[-1] == "raise the left hand overhead, stand still"


def test_too_slight_a_movement_is_explained_and_has_a_detailed_plan(tmp_path, capsys):
    path = motionupg.Motion(turning(2, 60)).save(tmp_path / "slight.npy")
    main(["describe", str(path)])
    printed = capsys.readouterr()
    assert (printed.out, "--detailed" in printed.err) == ("", True)
    main(["describe", str(path), "--detailed"])
    assert "both legs straight" in capsys.readouterr().out


def test_a_plan_never_ends_after_its_motion():
    motion = motionupg.Motion(raising_hand(2.8))
    plan = motionupg.describe(motion)
    assert motionupg.Plan.parse(str(plan), motion.duration).end == 2.8
    assert "overhead" in plan.snippets(6)[-1]
