"""Config files as users write them."""

from pathlib import Path

import pytest
import yaml

from runner import cli
from runner.config import compose, files
from runner.config.locations import CONF
from runner.errors import InputError
from runner.spec.shapes import with_shape_set

MINE = ["--config-dir", "mine"]


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    (file := Path("mine", name)).parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def job(*arguments):
    (only,) = compose.plan([*MINE, *arguments]).jobs
    return only


@pytest.mark.parametrize(
    "opening",
    ["", "---\n", "# Mine.\n\n", "%YAML 1.1\n---\n", "--- ", "# A long licence.\n" * 100, "  # a\n---\n"],
    ids=range(7),
)
def test_the_package_line_is_found_anywhere_before_the_first_key(opening):
    assert files.package(f"{opening}# @package a.b\nseed: 7\n") == "a.b"
    assert files.package(f"{opening}\nseed: 7\n# @package a.b\n") is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("e.yaml", "---\n# Mine.\n# @package _global_\nseed: 7\n"),
        ("e.yml", "# @package _global_\nseed: 7\n"),
        ("e.YAML", "# Mine.\nseed: 7\n"),
    ],
)
def test_an_experiment_applies_however_it_starts_or_is_named(name, text, capsys):
    write(f"experiment/{name}", text)
    assert job("experiment=e").spec.seed == job(f"experiment={name}").spec.seed == 7
    assert cli.main(["list", "experiment", *MINE]) == 0
    assert ["e", *["Mine."] * ("Mine" in text)] in [
        line.split() for line in capsys.readouterr().out.split("\n")
    ]


@pytest.mark.slow
def test_a_yml_file_with_a_built_in_name_is_refused():
    write("model/caffenet.yml", "classes: 10\n")
    with pytest.raises(InputError, match="Rename it"):
        job()


@pytest.mark.slow
@pytest.mark.parametrize(
    "choice", ["model: yolov2", "defaults: [model: yolov2, _self_]", "defaults: [override /model: yolov2]"]
)
def test_config_yaml_goes_over_the_defaults_and_under_an_experiment_and_the_command_line(choice):
    write("config.yaml", f"{choice}\nseed: 1\nrepeats: 2\nbatch_size: 3\nbenchmark: {{iterations: 4}}\n")
    write("experiment/e.yaml", "repeats: 5\n")
    spec = job("experiment=e", "batch_size=6").spec
    assert (spec.model.name, spec.seed, spec.benchmark.iterations) == ("yolov2", 1, 4)
    assert (spec.repeats, spec.batch_size) == (5, 6)
    jobs = compose.plan([*MINE, "-m", "model=caffenet,vgg16_ssd"]).jobs
    assert [(each.spec.model.name, each.spec.seed) for each in jobs] == [("caffenet", 1), ("vgg16_ssd", 1)]


@pytest.mark.slow
def test_an_edited_copy_of_the_built_in_config_applies():
    write("config.yaml", (CONF / "config.yaml").read_text().replace("seed: 0", "seed: 9"))
    assert job("benchmark=train").spec.seed == 9


@pytest.mark.slow
def test_an_error_names_the_config_yaml_that_was_applied():
    write("config.yaml", "batch_size: 0\n")
    with pytest.raises(InputError, match=r"batch_size=0.*mine/config.yaml"):
        job()


@pytest.mark.slow
@pytest.mark.parametrize("foreign", ["trainer: {epochs: 3}", "defaults: [trainer: long]"])
def test_another_program_s_config_yaml_is_left_out_with_a_warning(foreign):
    write("config.yaml", f"seed: 1\n{foreign}\n")
    found = job()
    assert found.spec.seed == 0 and "has no key trainer" in found.warnings[0].message


@pytest.mark.slow
def test_a_result_s_config_yaml_applies_only_when_it_is_named():
    (stored,) = compose.plan(["model=timm", "model.name=resnet18", "benchmark=latency", "seed=3"]).jobs
    write("config.yaml", yaml.safe_dump(stored.spec.model_dump(mode="json")))
    write("result.json", "{}")
    assert (job().spec.seed, job().warnings) == (0, ())
    assert job("--config-name", "config").spec == stored.spec


@pytest.mark.slow
@pytest.mark.parametrize("text", ["seed: 4\n", "defaults: [config, _self_]\nseed: 4\n"])
def test_config_name_works_with_or_without_a_defaults_list(text):
    write("fast.yaml", text)
    found = job("--config-name=fast")
    assert found.spec.seed == 4 and found.command == "python -m runner --config-dir mine --config-name=fast"


@pytest.mark.slow
@pytest.mark.parametrize(
    "text", ["defaults: [_self_]\n", "- a\n", "a: [\n", "sead: 1\n", "hydra: 3\n", "defaults: 3\n"]
)
def test_a_bad_primary_config_is_bad_input(text):
    write("fast.yaml", text)
    with pytest.raises(InputError):
        job("-cn", "fast")


def cases(name):
    config = {"benchmark": {"kind": "operators", "shapes": name}}
    return with_shape_set(config, [Path("mine")])["benchmark"]["cases"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cases:\n- {name: a}\ncases:\n- {name: b}\n", "s.yml, line 3: the key cases is repeated"),
        ("cases:\n- name: a\n  name: b\n", "line 3: the key name is repeated"),
    ],
)
def test_a_repeated_key_in_a_shapes_file_is_refused(text, message):
    write("shapes/s.yml", text)
    with pytest.raises(InputError, match=message):
        cases("s")


def test_a_case_may_override_what_it_merges_from_another():
    write("shapes/s.yaml", "cases:\n- &a {name: a, k: 1}\n- &b {<<: *a, name: b}\n- {<<: *b, name: c}\n")
    assert cases("s") == [{"name": name, "k": 1} for name in "abc"]
