import pytest

from runner import cli


@pytest.mark.parametrize("command", cli.COMMANDS)
@pytest.mark.parametrize(("flag", "status"), [("--help", 0), ("--no-such-flag", 2)])
def test_every_subcommand_can_print_its_usage(capsys, command, flag, status):
    with pytest.raises(SystemExit) as stop:
        cli.main([command, flag])
    assert stop.value.code == status and f"usage: python -m runner {command}" in "".join(capsys.readouterr())


def test_list_keeps_a_long_name_apart_from_its_description(capsys):
    cli.main(["list", "shapes"])
    assert "alexnet_convolution_one_group" in capsys.readouterr().out.split()
