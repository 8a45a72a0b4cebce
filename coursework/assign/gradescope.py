"""An autograder for Gradescope: the assignment, its data, and the code that ``grade`` runs."""

import re
import sys
from pathlib import Path

from coursework.assignment import Assignment
from coursework.sandbox.interface import LIB, requirements
from coursework.storage import Files, source_files, zipped

SCRIPTS = Path(__file__).with_name("templates")


def gradescope_zip(assignment: Assignment, data: Files) -> bytes:
    code = source_files(LIB, Path(__file__).parents[1])
    files: dict[str, str | bytes] = {
        "setup.sh": (SCRIPTS / "setup.sh").read_text("utf-8"),
        "run_autograder": (SCRIPTS / "run_autograder.sh").read_text("utf-8"),
        "python-version": "{}.{}".format(*sys.version_info),
        "requirements.txt": "\n".join(requirements("packaging", "pydantic")),
        "assignment.json": assignment.model_dump_json(),
        **{f"data/{name}": text for name, text in data.items()},
        # A notebook can read this folder, so it must hold no master or exam.
        **{f"course/{n}": text for n, text in code.items() if not re.search("/(masters|exam)/", n)},
    }
    return zipped(files, mode=0o755)  # so that the two scripts can be run
