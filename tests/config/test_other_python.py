"""`python=` runs this Runner in another environment, or says what that environment lacks."""

import ast
import shlex
import sys
import sysconfig
import tomllib
import venv

import pytest

from runner import cli
from runner.config import compose, other_python
from runner.config.script_command import expanded
from runner.errors import InputError
from tests.scripts.support import LOOP, TO_ITS_END, write
from tests.support import ROOT, TINY, results_in


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The `site-packages` of the empty environment `other`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create("other", symlinks=True)
    return next((tmp_path / "other").glob("lib/*/site-packages"))


def pretend_installed(site, name, version):
    write(site, name=f"{name}.py")
    write(site, f"Name: {name}\nVersion: {version}\n", name=f"{name}-{version}.dist-info/METADATA")


def refusal(*overrides):
    with pytest.raises(InputError) as raised:
        compose.plan(expanded(overrides))
    return str(raised.value)


def test_what_is_lacking_comes_with_one_command_that_keeps_the_environments_torch(site, tmp_path):
    for name, version in {"torch": "2.11.0+cu130", "pydantic": "1.10", "numpy": "2.0", "pip": "24"}.items():
        pretend_installed(site, name, version)
    before = sorted(site.rglob("*"))
    message, command = refusal("python=other/bin/python", "engine=onnxruntime", "benchmark=test").splitlines()
    words = shlex.split(command)
    assert (
        words[:4] == [str(tmp_path / "other/bin/python"), "-m", "pip", "install"] and "it has 1.10" in message
    )
    assert {"pydantic>=2.9,<3", "timm>=1.0.15,<2", "onnxruntime", "torch==2.11.0+cu130"} <= set(words)
    assert (
        not any(word.startswith(("numpy", "mlflow")) for word in words) and sorted(site.rglob("*")) == before
    )


def test_a_script_needs_only_a_recent_torch(site):
    pretend_installed(site, "torch", "2.4.1")
    assert refusal("python=other", "--", "python", "train.py").endswith("/other/bin/python 'torch>=2.11,<3'")


@pytest.mark.parametrize(
    ("python", "cause"), [("gone/python", "does not start"), ("false", "not a working Python")]
)
def test_what_is_no_interpreter_is_refused(site, python, cause):
    assert cause in refusal(f"python='{python}'")


def test_the_list_has_what_a_worker_imports_at_the_projects_own_versions():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert set(other_python.FOR_MODELS.values()) - set(declared) == {"pyyaml"}  # That comes with Hydra.
    imported = set()
    for package in ("benchmarks", "runtime", "models", "data", "workers", "spec", "result", "kinds", "refs"):
        for file in (ROOT / "runner" / package).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
                imported |= {*names, node.module if isinstance(node, ast.ImportFrom) else "runner"}
    optional = {
        "transformers",
        "accelerate",
        "huggingface_hub",
        "onnx",
        "onnxruntime",
        "onnxruntime_genai",
        "openvino",
        "openvino_genai",
        "openvino_tokenizers",
        "tokenizers",
        "nncf",
        "torchao",
    }
    listed = {name.partition(".")[0] for name in other_python.FOR_MODELS}
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names - optional == {
        *listed,
        "runner",
    }


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_model_and_a_script_run_in_the_other_environment_by_this_runner(site, tmp_path):
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    write(site, "raise ImportError('an old Runner')", name="runner/__init__.py")
    write(
        site, "import torch\ndef build(): return torch.nn.Conv2d(3, 7, 1, bias=False)", name="only_there.py"
    )
    python = str(tmp_path / "other/bin/python")
    assert (
        cli.main(
            [f"python={python}", *TINY, "model.target=only_there.build", "benchmark=latency", "budget_s=0.01"]
        )
        == 0
    )
    write(tmp_path, "import only_there\n", LOOP)
    assert (
        cli.main([f"python={python}", *TO_ITS_END, "benchmark.profile=false", "--", "python", "train.py"])
        == 0
    )
    model, script = results_in(tmp_path)
    assert model["model"]["parameters"] == 21 and script["metrics"]["script/steps"]
    assert model["environment"]["python"] == script["environment"]["python"] == python
