"""Fetch Pyodide and the packages that `book/python` pins, once, from npm and PyPI."""

import hashlib
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[3]
PINS = ROOT / "book" / "python"
DOWNLOADS = ROOT / "_build" / "downloads"

DENO = "deno==2.9.10"  # An npm client that pip can install, so that nobody needs Node.
DENO_FILES = ["package.json", "deno.lock", "precompile.js", "precompile.py"]
WHEELS = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
# Some web servers do not know that .mjs is JavaScript, and a browser then refuses it.
RENAMED = {"pyodide.mjs": "pyodide.js", "pyodide.asm.mjs": "pyodide.asm.js"}
KEPT = ["pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"]
UNUSED_FOLDERS = {"tests", "include", "f2py", "_examples", "_pyinstaller"}
UNUSED_SUFFIXES = {".pyi", ".a", ".pxd"}


def fetched() -> Path:
    """The folder of Pyodide's files and `packages.zip`. It is fetched again when a pin changes."""
    recipe = [*(PINS / name for name in [*DENO_FILES, "requirements.txt"]), Path(__file__)]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in recipe)).hexdigest()
    folder = DOWNLOADS / f"pyodide-{digest[:12]}"
    if not folder.exists():
        DOWNLOADS.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=DOWNLOADS) as name:
            work = Path(name)
            (work / "done").mkdir()
            fetch_pyodide(work, work / "done")
            fetch_packages(work, work / "done" / "packages.zip")
            # Where Deno cannot run Pyodide, the page only starts more slowly.
            with suppress(subprocess.CalledProcessError):
                deno(work, "run", "--allow-read", "--allow-write=done", "precompile.js")
            (work / "done").rename(folder)  # An interrupted fetch leaves nothing that looks whole.
    return folder


def fetch_pyodide(work: Path, output: Path) -> None:
    # Windows on ARM has no Deno of its own on PyPI, and runs the Intel one.
    platform = ["--platform", "win_amd64"] if os.name == "nt" else []
    pip("install", "--target", work / "deno", *platform, DENO)
    for name in DENO_FILES:
        shutil.copy(PINS / name, work)
    deno(work, "install", "--frozen")
    for name in [*RENAMED, *KEPT]:
        shutil.copyfile(work / "node_modules" / "pyodide" / name, output / RENAMED.get(name, name))


def fetch_packages(work: Path, output: Path) -> None:
    """Join the wheels in one archive, without the tests and headers that no reader runs."""
    pip("download", "--dest", work / "wheels", *WHEELS, "-r", PINS / "requirements.txt")
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as packages:
        for path in sorted(work.glob("wheels/*.whl")):
            with zipfile.ZipFile(path) as wheel:
                for entry in wheel.infolist():
                    name = Path(entry.filename)
                    unused = UNUSED_FOLDERS & set(name.parts) or name.suffix in UNUSED_SUFFIXES
                    if not unused or name.parts[0].endswith(".dist-info"):  # Licences stay.
                        packages.writestr(entry, wheel.read(entry))


def pip(*arguments: object) -> None:
    command = [
        sys.executable,
        "-m",
        "pip",
        *map(str, arguments),
        "--no-deps",
        "--only-binary=:all:",
    ]
    subprocess.run(command, check=True, capture_output=True)


def deno(work: Path, *arguments: str) -> None:
    program = next(path for path in work.glob("deno/*/deno*") if path.name in ("deno", "deno.exe"))
    settings = {"DENO_DIR": str(work / "cache"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    environment = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, **settings}
    command = [str(program), *arguments]
    subprocess.run(command, cwd=work, env=environment, check=True, capture_output=True)
