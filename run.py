"""Set up the course in .venv, if that is not yet done, and run one of its tasks.

    python run.py book              build the book and its slides in _build/html
    python run.py serve [PORT]      open the book from a local server, so that Python runs in it
    python run.py lab               open the notebooks in JupyterLab
    python run.py pdf               build the book and print it as one PDF
    python run.py test [ARGS]       run the tests; --everywhere adds Firefox, WebKit and Podman
    python run.py coursework ARGS   release or grade an assignment (try --help)
    python run.py bench NAME [ARGS] run benchmarks/NAME.py
    python run.py pin [ARGS]        pin the requirements again, after a change to a .in file

On Windows, write py in place of python.
"""

from __future__ import annotations  # An old Python must get far enough to be told so.

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = VENV / "unfinished"
SITE = ROOT / "_build" / "html"
RUNTIME = SITE / "_static" / "python" / "runtime" / "files.json"
PEERS = ["fastloess==3.0.0", "scikit-misc==0.5.3"]

VERSION = (3, 15)
OLDEST_FOR_LIB = "3.14"  # Binder and Pyodide stop there.
DOWNLOAD = "from https://www.python.org/downloads/ and run this command with it."
LONGEST_INSTALLED_PATH = 162  # characters, from the course's folder to a file of JupyterLab's
LONGEST_WINDOWS_PATH = 259


def missing_wheels(version: tuple[int, int], platform: str, free_threaded: bool = False) -> str:
    """What to install instead, if the pinned packages do not exist for this Python."""
    needed = "Python {}.{}".format(*VERSION)
    if version != VERSION:
        found = f"The course needs {needed}, and this is {version[0]}.{version[1]}."
    elif platform == "win32":
        found = "The course needs a 64-bit Python, and this one has 32 bits."
    elif free_threaded:
        found = "The course needs the ordinary build of Python, and this one is free-threaded."
    else:
        return ""
    return f"{found} Install {needed} {DOWNLOAD}"


def unfit_python() -> str:
    free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    return missing_wheels(sys.version_info[:2], sysconfig.get_platform(), free_threaded)


def limits_paths() -> bool:
    """Whether this is a Windows whose long paths are off, as they are by default."""
    if sys.platform == "win32":
        import winreg

        place = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, place) as key:
            return not winreg.QueryValueEx(key, "LongPathsEnabled")[0]
    return sys.platform == "win32"


def unfit_folder() -> str:
    room = LONGEST_WINDOWS_PATH - LONGEST_INSTALLED_PATH
    if len(str(ROOT)) <= room or not limits_paths():
        return ""
    return (
        f"Windows cannot install the course in {ROOT}: that path has {len(str(ROOT))} characters, "
        f"and there is room for {room}. Move the folder to a shorter one, such as "
        f"{Path.home() / 'loess'}, and run this command there."
    )


def staleness() -> str:
    """Why the existing .venv cannot be used, or "" if it can."""
    if UNFINISHED.exists() or not (VENV / "pyvenv.cfg").exists():
        return "its installation did not finish"
    settings = (VENV / "pyvenv.cfg").read_text("utf-8")
    if "command = " in settings and str(VENV) not in settings:
        return "it was made in another folder"
    # After an upgrade in place, its Python starts but has no folder of packages.
    probe = "import os, run, sysconfig as s; assert os.path.isdir(s.get_path('purelib'))"
    command = [str(PYTHON), "-B", "-c", f"{probe} and not run.unfit_python()"]
    with suppress(OSError):
        if subprocess.run(command, cwd=ROOT, capture_output=True).returncode == 0:
            return ""
    return "its Python has gone, has changed or cannot run the course"


def make_environment() -> None:
    """Make .venv, unless there is one that works."""
    reason = staleness() if VENV.exists() else None
    if reason == "":
        return
    advice = unfit_python() or unfit_folder()
    if advice:
        sys.exit(advice)
    if reason:
        print(f"Making {VENV} again, because {reason}.", flush=True)
    try:
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    except OSError as error:
        sys.exit(f"Cannot make {VENV}: {error}. Close whatever is using it, and try again.")
    UNFINISHED.touch()


def python(*arguments: object, folder: Path = ROOT, advice: str = "") -> None:
    """Run the environment's Python, and stop if it fails."""
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    environment = {**os.environ, "PATH": path, "PYTHONPATH": str(ROOT / "book" / "_ext")}
    task = subprocess.Popen([PYTHON, *map(str, arguments)], cwd=folder, env=environment)
    signal.signal(signal.SIGTERM, lambda *_: task.terminate())
    if task.wait():
        sys.exit(advice or task.returncode)


def pip_install(*arguments: str) -> None:
    python("-m", "ensurepip", advice="On Debian or Ubuntu, run: sudo apt install python3-venv")
    advice = (
        "The installation failed. If the lines above speak of the network or the disk, mend that "
        "and try again. If they find no matching distribution, a package does not exist for this "
        "computer: see 'If something goes wrong' in book/setup.md."
    )
    python("-m", "pip", "install", "-q", "--disable-pip-version-check", *arguments, advice=advice)
    UNFINISHED.unlink(missing_ok=True)


def install(requirements: str, *extras: str) -> None:
    """Install into .venv, unless just this has been installed from this folder before."""
    make_environment()
    recipe = [(ROOT / name).read_bytes() for name in ("pyproject.toml", requirements)]
    digest = hashlib.sha256(repr([ROOT, recipe]).encode()).hexdigest()
    stamp = VENV / "-".join(["installed", requirements, *extras])
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Installing into {VENV}. The first time takes a few minutes.", flush=True)
        # A student's computer has no compiler, so a missing wheel should fail at once.
        wheels = ["--only-binary=:all:"] if requirements == "requirements.txt" else []
        pip_install(*wheels, "-r", requirements, *extras)
        stamp.write_text(digest)


def book(*arguments: str) -> None:
    install("requirements.txt")
    shutil.rmtree(SITE, ignore_errors=True)  # Sphinx would leave deleted pages behind.
    jupyter_book = "from jupyter_book.cli.main import main; main()"
    python("-c", jupyter_book, "build", ".", "-W", "--keep-going", *arguments)
    print(f"Open the book at {(SITE / 'index.html').as_uri()}")
    print(lacks() or "To run its exercises and your own data in the page too, use: run.py serve")


def lacks() -> str:
    """What the built book cannot do, and what to install, if it was built without Node.js."""
    return str(json.loads(RUNTIME.read_text("utf-8")).get("lacks", ""))


class Pages(SimpleHTTPRequestHandler):
    # Windows takes these types from its registry, where they are often wrong.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

    def handle(self) -> None:
        with suppress(ConnectionError):  # The reader left the page, or pressed Stop.
            super().handle()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # A new build then shows at once.
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


def serve(port: str = "8000") -> None:
    if not port.isdecimal() or int(port) > 65535:
        sys.exit(f"The port must be a number, such as 8001, and not {port}")
    if not RUNTIME.exists() or (lacks() and shutil.which("node")):
        book()
    elif lacks():
        print(lacks())
    ThreadingHTTPServer.allow_reuse_address = os.name != "nt"  # Windows would share a busy port.
    ThreadingHTTPServer.request_queue_size = 64
    try:
        server = ThreadingHTTPServer(("127.0.0.1", int(port)), partial(Pages, directory=SITE))
    except OSError as error:
        sys.exit(f"Cannot use port {port}: {error.strerror}. Name another: run.py serve 8001")
    print(f"Open the book at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops)", flush=True)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


def lab(*arguments: str) -> None:
    install("requirements.txt")
    python("-m", "jupyterlab", *arguments)


def pdf(*arguments: str) -> None:
    book(*arguments)
    python("-m", "course_book.pdf", SITE, SITE.with_name("loess-bias-and-variance.pdf"))


def require_checkout(folder: str) -> None:
    if not (ROOT / folder).is_dir():
        sys.exit(f"The course's zip has no {folder}. They are in its repository.")


def test(*arguments: str) -> None:
    require_checkout("tests")
    install("requirements-dev.txt")
    python("-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", *arguments)


def coursework(*arguments: str) -> None:
    install("requirements.txt")
    python("-P", "-m", "coursework", *arguments, folder=Path.cwd())


def bench(name: str = "", *arguments: str) -> None:
    require_checkout("benchmarks")
    scripts = {path.stem: path for path in sorted((ROOT / "benchmarks").glob("*.py"))}
    names = [stem for stem, path in scripts.items() if "__main__" in path.read_text("utf-8")]
    if name not in names:
        sys.exit(f"Name a benchmark: {', '.join(names)}")
    install("requirements-dev.txt", *PEERS)
    python(scripts[name], *arguments)


def pin(*arguments: str) -> None:
    make_environment()
    pip_install("uv")
    uv = ["-m", "uv", "pip", "compile", "-q", "--no-annotate", *arguments]
    uv += ["--python-version", OLDEST_FOR_LIB, "--custom-compile-command", "python run.py pin"]
    for name in ("requirements", "requirements-dev"):
        python(*uv, "--universal", f"{name}.in", "-o", f"{name}.txt")
    # uv keeps the versions that it finds in its output, so the page gets those of the notebooks.
    page = "book/python/requirements"
    shutil.copyfile(ROOT / "requirements.txt", ROOT / f"{page}.txt")
    python(*uv, f"{page}.in", "-o", f"{page}.txt")


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (book, serve, lab, pdf, test, coursework, bench, pin)}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        print(__doc__)
        sys.exit(0 if sys.argv[1:] in ([], ["-h"], ["--help"]) else 2)
    # Ctrl+C reaches the task too, which decides how to stop.
    signal.signal(signal.SIGINT, lambda *_: None)
    tasks[sys.argv[1]](*sys.argv[2:])
