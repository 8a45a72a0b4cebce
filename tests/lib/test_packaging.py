"""`lib` as others install it, and the files that set the course up."""

import importlib.metadata
import re
import subprocess
import sys
import tomllib
import zipfile

import pytest
from book_pages import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
USE_LIB = """
import sys
sys.path.insert(0, sys.argv[1])
sys.modules.update(jupyter_book=None, sphinx=None, otter=None, coursework=None)
import lib
assert lib.__file__.startswith(sys.argv[1])
for name in lib.__all__:
    getattr(lib, name)
lib.use_style()
assert len(lib.load_dataset("wages")) == 3294
assert "<svg" in lib.explore_bands(spans=[0.4, 4]).to_html()
"""


def pins(name):
    lines = (ROOT / name).read_text("utf-8").splitlines()
    return {line.split()[0] for line in lines if not line.startswith(("#", "-e"))}


def test_the_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    use = [sys.executable, "-c", USE_LIB, tmp_path / "installed"]
    result = subprocess.run(use, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert not any(re.match("jupyter|sphinx|otter", need) for need in PROJECT["dependencies"])


@pytest.mark.parametrize(
    "need", PROJECT["dependencies"] + PROJECT["optional-dependencies"]["coursework"]
)
def test_every_dependency_is_pinned(need):
    versions = dict(pin.split("==") for pin in pins("requirements.txt"))
    requirement = Requirement(need)
    assert versions[canonicalize_name(requirement.name)] in requirement.specifier


def test_lib_declares_just_what_it_imports():
    source = "\n".join(path.read_text("utf-8") for path in (ROOT / "lib").rglob("*.py"))
    imported = set(re.findall(r"^ *(?:import (\w+)|from (\w+)[\w.]* import )", source, re.M))
    packages = {a or b for a, b in imported} - {"lib", *sys.stdlib_module_names}
    providers = importlib.metadata.packages_distributions()
    declared = {canonicalize_name(Requirement(need).name) for need in PROJECT["dependencies"]}
    assert {canonicalize_name(providers[name][0]) for name in packages} == declared


def test_the_tests_run_on_the_versions_that_readers_get():
    assert pins("requirements.txt") <= pins("requirements-dev.txt")


@pytest.mark.parametrize(
    ("arguments", "advice"), [(["boook"], "run.py book"), (["bench", "sped"], "speed")]
)
def test_a_mistyped_task_gets_advice(arguments, advice):
    command = [sys.executable, ROOT / "run.py", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0 and advice in result.stdout + result.stderr
