import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

ROOT = Path(__file__).parents[1]


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def packages_loaded_by(*arguments):
    script = (
        "import atexit, sys; from ilp_eci.cli import main;"
        "atexit.register(lambda: print(*(n for n, m in sys.modules.items() if m))); main()"
    )
    return set(python("-c", script, *arguments).splitlines()[-1].split())


def test_help_loads_nothing_heavy():
    assert not packages_loaded_by("run", "--help") & {"numpy", "spacy", "pulp", "torch"}


def test_the_classical_system_loads_neither_wordnet_nor_torch():
    loaded = packages_loaded_by("run", "--scorer", "features", "--coref", "lemma")
    assert "spacy" in loaded
    assert not loaded & {"nltk", "gensim", "torch", "transformers"}


def test_a_wheel_runs_outside_the_checkout(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "ilp_eci", source / "ilp_eci")
    for name in "pyproject.toml", "setup.py", "README.md", "LICENSE":
        shutil.copy(ROOT / name, source)
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    assert str(tmp_path) in python("-c", "import ilp_eci; print(ilp_eci.__file__)", **outside)
    assert json.loads(python("-m", "ilp_eci", "run", "--format", "json", **outside))["links"]
