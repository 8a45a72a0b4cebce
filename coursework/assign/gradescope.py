"""An autograder for Gradescope: the assignment, its data, and the code that ``grade`` runs."""

import io
import sys
import zipfile
from pathlib import Path

from coursework.assignment import Assignment
from coursework.sandbox.interface import LIB, requirements
from coursework.storage import Files, source_files

# Gradescope's own Python is too old, so uv fetches this computer's version.
SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
umask 022
python3 -m pip --version || {{ apt-get update && apt-get install -y python3-pip; }}
python3 -m pip install --target /opt/uv uv
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python {python} /opt/venv
/opt/uv/bin/uv pip install --python /opt/venv --no-cache -r /autograder/source/requirements.txt
cp -r /autograder/source/course /opt/course
chmod -R a+rX,go-w /opt/course
# Time saved for every notebook: the list of fonts, and the compiled modules.
cd /opt/course
MPLCONFIGDIR=/opt/home/.cache/matplotlib /opt/venv/bin/python -c \\
    "import matplotlib.pyplot, sklearn.linear_model, statsmodels.api"
chown -R 65534:65534 /opt/home
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
chmod 700 /autograder  # The notebook runs as another user, who must not see the solution.
cd /opt/course
OPENBLAS_NUM_THREADS=1 exec /opt/venv/bin/python -m coursework.grade.gradescope
"""


def gradescope_zip(assignment: Assignment, data: Files) -> bytes:
    code = source_files(LIB, Path(__file__).parents[1])
    files: dict[str, str | bytes] = {
        "setup.sh": SETUP.format(python="{}.{}".format(*sys.version_info)),
        "run_autograder": RUN,
        "requirements.txt": "\n".join(requirements("packaging", "pydantic")),
        "assignment.json": assignment.model_dump_json(),
        **{f"data/{name}": text for name, text in data.items()},
        # A notebook can read this folder, so it must hold no master.
        **{f"course/{n}": text for n, text in code.items() if "/masters/" not in n},
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100755 << 16  # so that the two scripts can be run
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return content.getvalue()
