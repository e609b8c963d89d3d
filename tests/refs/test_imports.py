"""However the project is installed, a process imports the commit's code, or says that it did not."""

import json
import shutil
import subprocess
import venv
from pathlib import Path

import pytest

from runner.benchmarks.script.interpreter import STARTUP
from runner.refs import imports

REPORT = f"""
import json, sys, types
sys.modules["runner"] = types.ModuleType("runner")
sys.modules["runner"].__path__ = [{str(imports.RUNNER)!r}]
from runner.refs import evidence, imports
print(json.dumps([found, evidence.gather(imports.current())]))
"""
EDITABLE_FINDER = """
import importlib.util, sys
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name in MAPPING:
            return importlib.util.spec_from_file_location(name, MAPPING[name])
sys.meta_path.append(Finder)
"""


@pytest.fixture
def site(repo):
    """The `site-packages` of a virtual environment inside the work tree."""
    repo.commit(
        {
            "pyproject.toml": '[project]\nname = "My-Net"\n',
            "src/net/__init__.py": "",
            "src/net/layers.py": "VERSION = 'old'",
        }
    )
    repo.commit({"src/net/layers.py": "VERSION = 'new'", "src/later.py": "", "src/net/added.py": ""})
    venv.create(repo.folder / ".venv", symlinks=True)
    return next((repo.folder / ".venv").glob("lib/*/site-packages"))


def run_in(checkout, source, *arguments, **variables):
    environ = {"PYTHONPATH": str(STARTUP), imports.VARIABLE: json.dumps(checkout)} | variables
    command = [Path(checkout.work_tree, ".venv/bin/python"), *(arguments or ["-c", source + REPORT])]
    done = subprocess.run(command, cwd=checkout.root + checkout.work_tree, env=environ, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def by_path_file(source, site):
    (site / "net.pth").write_text(str(source))


def by_finder(source, site):
    mapping = {"net": str(source / "net/__init__.py"), "later": str(source / "later.py")}
    (site / "finder.py").write_text(f"MAPPING = {mapping!r}{EDITABLE_FINDER}")
    (site / "net.pth").write_text("import finder")


def by_tree_of_links(source, site):
    shutil.copytree(
        source, links := source.parent / "build/links", copy_function=lambda a, b: Path(b).symlink_to(a)
    )
    (site / "net.pth").write_text(str(links))


def recorded(site, name, *packages, origin=None):
    """Write what pip does of an installed distribution."""
    (info := site / f"{name}-1.0.dist-info").mkdir()
    files = [file for each in packages for file in (site / each).rglob("*.*")]
    (info / "RECORD").write_text("".join(f"{file.relative_to(site)},,\n" for file in files))
    if origin:
        (info / "direct_url.json").write_text(json.dumps({"url": origin.as_uri(), "dir_info": {}}))


def as_a_copy(source, site):
    shutil.copytree(source / "net", site / "net")
    recorded(site, "built_here", "net", origin=source.parent)


def from_a_wheel(source, site):
    shutil.copytree(source / "net", site / "net")
    recorded(site, "my_net", "net")


@pytest.mark.parametrize("install", [by_path_file, by_finder, by_tree_of_links, as_a_copy, from_a_wheel])
def test_an_installed_project_is_imported_from_the_commit(repo, site, check_out, install):
    install(repo.folder / "src", site)
    source = "from net.layers import VERSION\nfound = [VERSION]\nfor name in ('later', 'net.added'):\n"
    source += "    try: __import__(name)\n    except ImportError: found.append(name)\n"
    found, evidence = run_in(check_out("HEAD~1"), source)
    assert found == ["old", "later", "net.added"]
    copies = ["net"] if install in (as_a_copy, from_a_wheel) else []
    assert evidence == {"modules": 2, "problem": None, "installed_copies": copies}


@pytest.mark.parametrize(
    ("file", "module"),
    [
        ("src/acme/vision/__init__.py", "acme.vision"),
        ("python/lib/__init__.py", "lib"),
        ("lib/one.py", "one"),
    ],
)
def test_a_copy_is_replaced_wherever_the_project_keeps_its_code(repo, site, check_out, file, module):
    repo.commit({file: "found = 'old'"})
    installed = file.partition("/")[2]
    repo.write({site / installed: "found = 'installed'"})
    recorded(site, "built_here", origin=repo.folder)
    (site / "built_here-1.0.dist-info/RECORD").write_text(f"{installed},,\n")
    assert run_in(check_out("HEAD"), f"from {module} import found")[0] == "old"


def test_the_hooks_are_installed_once_in_a_new_interpreter(repo, site, check_out):
    repo.write({site / "torch.py": ""})
    source = "import sys\nfound = []\nhooks = sys.meta_path[0].find_spec.__globals__\n"
    source += "hooks['install_hooks'] = lambda: found.append('installed')\nimport torch"
    assert run_in(check_out("HEAD"), source)[0] == ["installed"]


def test_an_untracked_script_that_finds_the_code_by_its_own_path_gets_the_commits(repo, site, check_out):
    source = "import pathlib, sys\nsource = pathlib.Path(__file__).resolve().parents[2] / 'src'\n"
    repo.write({"trials/deep/run.py": f"{source}found = (source / 'net/layers.py').read_text()\n{REPORT}"})
    assert run_in(check_out("HEAD~1"), "", "trials/deep/run.py")[0] == "VERSION = 'old'"


def test_a_path_into_the_work_tree_that_the_code_adds_leads_to_the_commit(repo, site, check_out):
    source = f"import sys\nsys.path.insert(0, {str(repo.folder / 'src')!r})\n"
    assert run_in(check_out("HEAD~1"), f"{source}from net.layers import VERSION as found")[0] == "old"


def test_another_package_of_the_same_name_is_left_alone(repo, site, check_out):
    repo.write({site / "net/__init__.py": "OWNER = 'another'", site / "net/layers.py": ""})
    recorded(site, "another", "net")
    assert run_in(check_out("HEAD~1"), "from net import OWNER as found")[0] == "another"


def test_code_that_cannot_be_turned_to_the_commit_is_named(repo, site, check_out):
    file = repo.folder / "src/net/layers.py"
    source = f"import importlib.util as u, sys\nspec = u.spec_from_file_location('mine', {str(file)!r})\n"
    source += "sys.modules['mine'] = u.module_from_spec(spec)\nfound = None"
    assert f"{file} came from the work tree" in run_in(check_out("HEAD~1"), source)[1]["problem"]
    (repo.folder / "src/net/_kernels.so").touch()
    as_a_copy(repo.folder / "src", site)
    assert "installed copy" in run_in(check_out("HEAD~1"), "import net\nfound = None")[1]["problem"]


def test_an_extension_that_was_built_from_other_sources_is_named(repo, site, check_out):
    repo.commit({"kernel.cu": "old"})
    repo.commit({"kernel.cu": "new"})
    subprocess.run(["gcc", "-shared", "-x", "c", "/dev/null", "-o", repo.folder / "libk.so"], check=True)
    source = "import ctypes\nfound = None\nctypes.CDLL('./libk.so')"
    assert run_in(check_out("HEAD"), source)[1]["problem"] is None
    assert "another kernel.cu" in run_in(check_out("HEAD~1"), source)[1]["problem"]
