"""Input past a stated limit is refused at once, and input at it is taken."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from runner import cli
from runner.config import compose
from runner.errors import InputError
from runner.reporting import notebook
from runner.result import RunWarning
from runner.spec import nesting
from tests.support import TINY, make_result

GENERATE = "model=transformers model.name=t5 benchmark=generate"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
FILES = {
    "lists": ("seed: " + "[" * 900 + "]" * 900, "limit of 32 levels"),
    "mappings": ("".join(f"{' ' * n}a:\n" for n in range(500)), "limit of 32 levels"),
    "aliases": ("a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(500)), "32 levels"),
    "itself": ("seed: &a [*a]", "limit of 32 levels"),
    "laughs": (LAUGHS, "limit of 200,000 values"),
}


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"{GENERATE} benchmark.new_tokens=1000000000", "new_tokens=1000000000: .* 262144"),
        (f"{GENERATE} benchmark.prompt_tokens=1000000000", "16777216"),
        ("model=transformers model.name=t5 model.sequence_length=1000000000", "16777216"),
        ("accumulate=1000000", "16384"),
        ("repeats=1000000", "10000"),
        ("gpu=cpu world_size=4000", r"past the limit of \d+ ranks"),
        ("-m seed=range(1000000000)", "limit of 20,000 jobs"),
        ("-m seed=shuffle(range(0,1000000000))", "limit of 200,000 values"),
        ("+model.args.a=['" + ")" * 600 + "'," + "[" * 500 + "]" * 501, "limit of 32 levels"),
        (
            "+model.args.a0=x " + " ".join(f"+model.args.a{n + 1}=" + f"${{.a{n}}}" * 9 for n in range(9)),
            "limit of 10,000 interpolations",
        ),
        ("-m seed=range(200) batch_size=range(1,200)", "limit of 20,000 jobs"),
        ("+model.args.a=" + "[" * 5000 + "]" * 5000, "limit of 32 levels"),
        ("+model.args.a=" + "{a:" * 500 + "1" + "}" * 500, "limit of 32 levels"),
        ("+model.args" + ".a" * 500 + "=1", "limit of 32 levels"),
        ("seed=" + "${" * 500 + "a" + "}" * 500, "limit of 32 levels"),
    ],
    ids=lambda text: text[-40:],
)
def test_an_override_past_a_limit(arguments, message):
    with pytest.raises(InputError, match=message):
        compose.plan(arguments.split())


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("file", "chosen"),
    [("experiment/e.yaml", "experiment=e"), ("config.yaml", "seed=1"), ("s.yaml", "benchmark.shapes=s.yaml")],
)
def test_a_file_past_a_limit(name, file, chosen):
    text, message = FILES[name]
    Path("experiment").mkdir()
    Path(file).write_text(text)
    with pytest.raises(InputError, match=message):
        compose.plan(["--config-dir", ".", "benchmark=operators", chosen])


@pytest.mark.parametrize(
    "text",
    ["seed: '" + "${" * 500 + "a" + "}" * 500 + "'", "defaults: [e, _self_]"],
    ids=["interpolations", "a file that includes itself"],
)
def test_other_depth_is_no_traceback(text):
    Path("experiment").mkdir()
    Path("experiment/e.yaml").write_text(text)
    with pytest.raises(InputError):
        compose.plan(["--config-dir", ".", "experiment=e"])


def test_input_at_the_limits_is_taken():
    deepest = "+model.args.a=" + "{a:" * 30 + "1" + "}" * 30
    (job,) = compose.plan(
        [*TINY, deepest, f"+model.args.b='{':(' * 40}'", "accumulate=16384", "gpu=cpu", "world_size=16"]
    ).jobs
    assert not job.skip and job.saved_config["model"]["args"] == job.spec.model.args


@given(st.lists(st.booleans(), min_size=28, max_size=36), st.booleans())
def test_the_depth_of_a_file_is_that_of_its_values(tmp_path_factory, are_lists, in_brackets):
    value = 1
    for is_list in are_lists:
        value = [value, 2] if is_list else {"a": value, "b": 2}
    (file := tmp_path_factory.getbasetemp() / "deep.yaml").write_text(
        yaml.dump(value, default_flow_style=in_brackets)
    )
    try:
        nesting.check_file(file)
    except InputError:
        assert len(are_lists) > 32
    else:
        assert len(are_lists) <= 32


def test_no_escape_character_reaches_a_notebook_or_an_error(capsys):
    bad = "\x1b]0;title\x07"
    warning = RunWarning("noisy", bad, bad)
    result = make_result(name=bad, model={"name": bad}, kind="ab", error=bad, notes=[bad], warnings=[warning])
    Path("model").mkdir()
    Path("model/a.yaml").write_text(f"# {bad}\n")
    assert [cli.main(each) for each in (["sync", bad], ["list", "--config-dir", "."])] == [2, 0]
    for shown in (notebook.as_text(result), notebook.as_html(result), *capsys.readouterr()):
        assert "\x1b" not in shown and r"\x1b]0;title" in shown
