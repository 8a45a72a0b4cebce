#!/usr/bin/env bash
set -euo pipefail
umask 022
# Gradescope's own Python is too old, so uv fetches the releasing computer's version.
python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
python3 -m pip install --target /opt/uv uv
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python "$(cat /autograder/source/python-version)" /opt/venv
/opt/uv/bin/uv pip install --python /opt/venv --no-cache -r /autograder/source/requirements.txt
cp -r /autograder/source/course /opt/course
chmod -R a+rX,go-w /opt/course
# Time saved for every notebook: the list of fonts, and the compiled modules.
cd /opt/course
MPLCONFIGDIR=/opt/home/.cache/matplotlib /opt/venv/bin/python -c \
    "import matplotlib.pyplot, sklearn.linear_model, statsmodels.api"
chown -R 65534:65534 /opt/home
