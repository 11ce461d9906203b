import pytest

from motionupg.apps.cli import COMMANDS, main


@pytest.mark.parametrize("arguments", [[], ["--help"]])
def test_the_overview_lists_every_command(arguments, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(arguments)
    assert set(COMMANDS) <= {line.split()[0] for line in capsys.readouterr().out.splitlines() if line}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: motionupg {command} ")


def test_a_misspelt_command_is_refused_with_the_nearest(capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["genrate", "a person jumps"])
    assert capsys.readouterr().err == "error: unknown command 'genrate'; the nearest is 'generate'\n"
