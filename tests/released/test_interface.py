"""A program or a config file written against a release keeps working."""

import json

import pytest

from tests.released import interface
from tests.released.cases import RELEASES

# CHANGELOG.md has the upgrade step for each of these.
CHANGED_DEFAULTS = {"benchmark=latency": {"iterations": 1000}}
REMOVED_WARNINGS = {
    "budget",
    "calibrated_on_test_set",
    "clock_mismatch",
    "nonfinite_loss",
    "not_compiled",
    "recompiled",
    "skipped_steps",
}


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.name)
def released(request):
    return json.loads((request.param / "interface.json").read_text())


def test_every_choice_and_config_key_keeps_its_default(released):
    today = interface.config_keys()
    for choice, keys in released["config_keys"].items():
        assert {key: today[choice].get(key, "gone") for key in keys} == keys | CHANGED_DEFAULTS.get(
            choice, {}
        ), choice


def test_every_subcommand_keeps_its_flags(released):
    today = interface.flags()
    assert {name: set(flags) - set(today[name]) for name, flags in released["flags"].items()} == {
        name: set() for name in released["flags"]
    }


def test_every_warning_code_is_still_given(released):
    assert set(released["warning_codes"]) - REMOVED_WARNINGS <= set(interface.warning_codes())


def takes(today, then):
    """Whether a call that suited the arguments of then suits today's."""
    same = all(new in (old, f"{old}=") for old, new in zip(then, today, strict=False))
    return same and len(today) >= len(then) and all(added.endswith("=") for added in today[len(then) :])


@pytest.mark.parametrize(
    ("today", "suits"),
    [
        (["a", "b="], True),
        (["a=", "b=", "c="], True),
        (["a", "b"], False),
        (["b=", "a"], False),
        (["a"], False),
        (["a", "b=", "c"], False),
    ],
)
def test_only_an_added_optional_argument_is_no_break(today, suits):
    assert takes(today, ["a", "b="]) == suits


def test_every_promised_function_and_class_takes_the_same_calls(released):
    for name, then in released["python_names"].items():
        today = interface.python_name(name)
        assert takes(today["arguments"], then["arguments"]), name
        for member, arguments in then["members"].items():
            assert takes(today["members"][member], arguments), f"{name}.{member}"


def test_every_builder_string_still_names_a_function(released):
    builders = {keys["builder"] for keys in released["config_keys"].values() if "builder" in keys}
    assert len(builders) > 5 and all(callable(interface.resolve(name)) for name in builders)
