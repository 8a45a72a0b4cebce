import functools
import os
import re
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from classroom import TINY, load

from coursework.__main__ import main
from coursework.assign import master, release, trial
from coursework.grade import batch
from coursework.grade.scoring.results import Check, Score
from coursework.sandbox import find_sandbox


def ready(name):
    try:
        # Without this, the tests would download an image.
        if name == "podman" and "COURSEWORK_BASE_IMAGE" not in os.environ:
            raise ValueError("Set COURSEWORK_BASE_IMAGE, as .ci/run does.")
        return find_sandbox(name)
    except ValueError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="session", params=["bubblewrap", "podman"])
def sandbox(request):
    return ready(request.param)


@pytest.fixture(scope="session")
def podman():
    return ready("podman")


@pytest.fixture(scope="session")
def tiny():
    return load(str(TINY))


@pytest.fixture
def release_tiny(tmp_path, monkeypatch):
    """Release the small assignment to a roster given as text, without the slow trial runs."""
    monkeypatch.setattr(release, "secrets", SimpleNamespace(token_hex=lambda _: "the same secret"))
    monkeypatch.setattr(trial, "faults", lambda *_: [])
    monkeypatch.setattr(master, "read", lambda path: compiled(path.name, path.read_bytes()))

    def run(roster, source=TINY, out=tmp_path / "out", **options):
        (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
        release.release(str(source), tmp_path / "roster.csv", out, **options)
        return out

    return run


@functools.cache
def compiled(name, content, read=master.read):
    """By its text, so that tests which write the same master share one run of otter."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        return read(Path(folder, name))


@pytest.fixture
def command(capsys):
    """Run a command, and return what it printed. The notebooks are our own."""

    def run(name, *arguments):
        unsafe = [] if name == "history" else ["--no-sandbox"]
        main([name, *map(str, arguments), *unsafe])
        return capsys.readouterr().out

    return run


@pytest.fixture
def quick_scores(monkeypatch):
    """For tests of the record: read tiny's marks off the code, instead of running it."""

    def score_all(assignment, jobs, *_):
        for job in jobs:
            code = "\n".join(job.code)
            right = {"q1": (1, r"x\.mean\(\)"), "q2": (2, r"2 \* values"), "q3": (4, r"np\.diff")}
            checks = {
                name: [Check(about="", points=points, passed=bool(re.search(sign, code)))]
                for name, (points, sign) in right.items()
            }
            score = Score(checks=checks, errors={}, stopped=[], facts={"mean": 50})
            outcome = {"error": "TimeoutError"} if "while True" in code else {"score": score}
            yield job.result.model_copy(update=outcome)

    monkeypatch.setattr(batch, "score_all", score_all)
