"""Fetch Pyodide and the packages that `book/python` pins, once, from npm and PyPI."""

import hashlib
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[3]
PINS = ROOT / "book" / "python"
DOWNLOADS = ROOT / "_build" / "downloads"

# package.json holds Pyodide at 314.0.7, since 314.0.8 drops a guard against a crash on iOS 18.
NODE_FILES = [ROOT / name for name in ("package.json", "package-lock.json", ".npmrc")]
NODE_FILES += [PINS / "precompile.mjs", PINS / "precompile.py"]
NODE_VERSION = 26
WHEELS = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
# Some web servers do not know that .mjs is JavaScript, and a browser then refuses it.
RENAMED = {"pyodide.mjs": "pyodide.js", "pyodide.asm.mjs": "pyodide.asm.js"}
KEPT = ["pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"]
UNUSED_FOLDERS = {"tests", "include", "f2py", "_examples", "_pyinstaller"}
UNUSED_SUFFIXES = {".pyi", ".a", ".pxd"}


class NoNode(Exception):
    """Node.js is missing or too old, so Pyodide cannot be fetched."""


def fetched() -> Path:
    """The folder of Pyodide's files and `packages.zip`. It is fetched again when a pin changes."""
    recipe = [*NODE_FILES, PINS / "requirements.txt", Path(__file__)]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in recipe)).hexdigest()
    folder = DOWNLOADS / f"pyodide-{digest[:12]}"
    if not folder.exists():
        require_node()
        DOWNLOADS.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=DOWNLOADS) as name:
            work = Path(name)
            (work / "done").mkdir()
            fetch_pyodide(work, work / "done")
            fetch_packages(work, work / "done" / "packages.zip")
            run(work, "node", "precompile.mjs")
            (work / "done").rename(folder)  # An interrupted fetch leaves nothing that looks whole.
    return folder


def require_node() -> None:
    if shutil.which("node") and shutil.which("npm"):
        version = run(ROOT, "node", "--print", "parseInt(process.versions.node)")
        if int(version) >= NODE_VERSION:
            return
    raise NoNode(
        f"Install Node.js {NODE_VERSION} and build the book again: until then, its exercises and "
        "the tool for your own file do not run in the page."
    )


def fetch_pyodide(work: Path, output: Path) -> None:
    for path in NODE_FILES:
        shutil.copy(path, work)
    run(work, "npm", "ci", "--omit=dev", "--ignore-scripts", "--no-audit")
    for name in [*RENAMED, *KEPT]:
        shutil.copyfile(work / "node_modules" / "pyodide" / name, output / RENAMED.get(name, name))


def fetch_packages(work: Path, output: Path) -> None:
    """Join the wheels in one archive, without the tests and headers that no reader runs."""
    download = ["download", "--dest", "wheels", "--no-deps", "--only-binary=:all:", *WHEELS]
    run(work, sys.executable, "-m", "pip", *download, "-r", PINS / "requirements.txt")
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as packages:
        for path in sorted(work.glob("wheels/*.whl")):
            with zipfile.ZipFile(path) as wheel:
                for entry in wheel.infolist():
                    name = Path(entry.filename)
                    unused = UNUSED_FOLDERS & set(name.parts) or name.suffix in UNUSED_SUFFIXES
                    if not unused or name.parts[0].endswith(".dist-info"):  # Licences stay.
                        packages.writestr(entry, wheel.read(entry))


def run(folder: Path, program: str, *arguments: object) -> str:
    command = [shutil.which(program) or program, *map(str, arguments)]  # On Windows, npm.cmd.
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout.decode()
