"""The command line: ``python -m coursework --help``."""

import argparse
import codecs
import locale
import math
import signal
import sqlite3
import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from coursework import exam

WRONG_PYTHON = """\
Error: {error}, so {python} is not the course's Python.
In a notebook's cell, run:   %run -m coursework ...
In a terminal, in the course's folder:   python3 run.py coursework ..."""
PRIVATE_MASTER = """\
Started {path}.
It is still a copy, so the public solutions earn full marks on it. Change what the questions ask,
not only their numbers, keep it out of any public repository, and release it by its path."""


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def deadline(text: str) -> str:
    text += " 23:59" if len(text) <= len("2027-01-31") else ""
    return datetime.fromisoformat(text).replace(tzinfo=None).isoformat()


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser("python -m coursework", description="Set and grade coursework.")
    commands = main.add_subparsers(dest="command", required=True)
    master_help = "a public master such as hw1, or the path of a private one"
    code_help = "a file's code, from the square brackets in problems.csv or 'history'"

    def command(name: str, about: str, runs_notebooks: bool = True) -> Callable[..., object]:
        add = commands.add_parser(name, help=about, description=about).add_argument
        add("folder", type=Path, metavar="DIR", help="the release folder")
        if runs_notebooks:
            add("--jobs", type=positive, default=0, help="notebooks at a time (one per core)")
            add("--sandbox", choices=["bubblewrap", "podman", "docker"], help="(the first found)")
            unsafe = "UNSAFE: run students' code with your rights"
            add("--no-sandbox", dest="sandbox", action="store_const", const="none", help=unsafe)
        return add

    add: Callable[..., object]
    add = commands.add_parser("release", help="write the students' handouts").add_argument
    add("master", help=master_help)
    add("--roster", type=Path, help="id and name, or an LMS's export; without it, for Gradescope")
    add("--out", type=Path, required=True, metavar="DIR", help="the release folder")
    add("--update", action="store_true", help="accept a master that was corrected after release")
    add("--allow-public-solution", action="store_true", help="even if it passes a private master")

    add = command("grade", "add submissions, and write the gradebook and feedback")
    add("submissions", type=Path, nargs="?", help="a folder, the LMS's zip, or one notebook")
    add("--late", action="store_true", help="flag the files that no other download has")
    add("--choose", action="store_true", help="its work counts, in place of any other")
    add("--again", action="store_true", help="also rerun notebooks that have not changed")
    add("--due", type=deadline, metavar="TIME", help="as '2027-01-31 17:00' (remembered)")
    add("--canvas-column", metavar="TITLE", help="the assignment's title in Canvas (remembered)")
    show = "put the right values in the feedback (remembered)"
    add("--show-answers", action=argparse.BooleanOptionalAction, help=show)
    add("--time-limit", type=positive, metavar="S", help="a statement's CPU time (30; remembered)")
    add("--memory-limit", type=positive, metavar="MB", help="for a notebook (2048; remembered)")

    add = command("mark", "mark the written answers in a browser", runs_notebooks=False)
    add("--no-browser", dest="browser", action="store_false", help="only print the page's address")
    add = command("assign", "say whose a file is")
    add("code", nargs="?", metavar="CODE", help=code_help)
    add("student", nargs="?", metavar="ID")
    add("--suggested", action="store_true", help="accept every suggested owner in problems.csv")
    command("choose", "make a file the one that counts")("code", metavar="CODE", help=code_help)
    command("withdraw", "stop counting a file")("code", metavar="CODE", help=code_help)
    command("undo", "take back a run")("number", type=int, nargs="?", help="(the last)")
    add = command("history", "list the runs, or one student's files", runs_notebooks=False)
    add("student", nargs="?", metavar="ID")

    add = commands.add_parser("new", help="start a private master from a public one").add_argument
    add("master", help=master_help)
    add("target", type=Path, help="a folder, or a .md or .ipynb file, outside the repository")
    add = commands.add_parser("practice", help="write a practice copy of each").add_argument
    add("--out", type=Path, default=Path("practice"), metavar="DIR", help="(default: practice)")
    exam.add_arguments(commands.add_parser("exam", help="draw an exam, for print or an LMS"))
    return main


# Imports wait until a command needs them: otter is slow to load, and grading does not use it.
def run_assigning(args: argparse.Namespace) -> str:
    if args.command == "exam":
        from coursework.exam.command import run

        return run(args)
    from coursework import practice
    from coursework.assign import library, release

    if args.command == "practice":
        practice.write_practice(args.out)
        return f"The practice copies are in {args.out.resolve()}. Open one in JupyterLab."
    if args.command == "new":
        path = library.start_private(library.find(args.master), args.target)
        return PRIVATE_MASTER.format(path=path)
    options = args.update, args.allow_public_solution
    return release.release(args.master, args.roster, args.out, *options)


def run_grading(command: str, **options: Any) -> str:
    from coursework.grade import commands
    from coursework.grade.marking import server

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as on Ctrl-C
    if command == "mark":
        return server.mark(**options)
    if command == "history":
        return commands.history(**options)
    return commands.run(command, **options)


def main(argv: list[str] | None = None) -> None:
    args = parser().parse_args(argv)
    if codecs.lookup(locale.getpreferredencoding(False)).name != "utf-8":  # which otter writes in
        sys.exit("Error: Python is not in UTF-8 mode. Set PYTHONUTF8=1, and run this again.")
    try:
        print(run_grading(**vars(args)) if "folder" in args else run_assigning(args))
    except ModuleNotFoundError as error:
        sys.exit(WRONG_PYTHON.format(error=error, python=sys.executable))
    except PermissionError as error:
        sys.exit(f"Error: {error}. If it is open in a spreadsheet, close it and run 'grade' again.")
    except (ValueError, OSError, sqlite3.Error) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command again to carry on from here.")


if __name__ == "__main__":
    main()
