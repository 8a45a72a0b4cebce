#!/usr/bin/env bash
set -euo pipefail
chmod 700 /autograder  # The notebook runs as another user, who must not see the solution.
cd /opt/course
exec env -i PATH=/usr/bin:/bin OPENBLAS_NUM_THREADS=1 /opt/venv/bin/python -m coursework.grade.gradescope
