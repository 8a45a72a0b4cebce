"""Time the grading of a synthetic class, beside a loop over ``otter run`` on the same files.

    python benchmarks/grading.py [--students 200] [--otter-sample 7] [--sandbox podman]

The class has right answers, typical slips, syntax errors and blanks. It has no endless loop,
on which ``otter run`` would never return. Follow-through aside, the two must give the same marks.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from coursework import compare
from coursework.assign import library, master
from coursework.folder import Folder
from coursework.grade.desk import Desk
from coursework.sandbox import find_sandbox
from coursework.storage import write_files

RIGHT = ("", "")
# In this order, a short sample for otter has a right answer, slips and a syntax error.
SLIPS = [
    RIGHT,
    ("w=np.sqrt(weights)", "w=weights"),
    RIGHT,
    ("corrected[faulty_day] += 200", "corrected[faulty_day += 200"),
    ("np.abs(x - x0) / radius", "(x - x0) / radius"),
    RIGHT,
    ("int(len(x) * span)", "round(len(x) * span)"),
    RIGHT,
    RIGHT,
]


def timed(folder: Path, *command: str) -> float:
    start = time.perf_counter()
    run = subprocess.run([sys.executable, "-m", *command], cwd=folder, capture_output=True)
    if run.returncode:
        sys.exit(run.stderr.decode())
    return time.perf_counter() - start


def otter_zip(folder: Path) -> Path:
    """otter's own autograder for hw1, with the data and the key that its tests need."""
    source = library.find("hw1")
    assignment = master.load(source)
    key = "\n\n".join([Path(compare.__file__).read_text("utf-8"), *assignment.solution])
    files = assignment.draw_data("benchmark", "shared") | {"key.py": key}
    write_files(folder, files)
    settings = master.OTTER_SETTINGS | {"generate": True, "autograder_files": list(files)}
    built = master.run_otter("hw1", master.read_cells(source), folder, settings)
    return next((built / "autograder").glob("*.zip"))


def hand_in(folder: Path, ids: list[str]) -> None:
    assignment = Folder(folder / "class").load().assignment
    solved = json.dumps(assignment.solved())
    assert all(right in solved for right, _ in SLIPS)
    kinds = [solved.replace(*slip) for slip in SLIPS] + [json.dumps(assignment.notebook)]
    (folder / "in").mkdir()
    for number, student in enumerate(ids):
        (folder / "in" / f"{student}.ipynb").write_text(kinds[number % len(kinds)])
        # otter has one data set for everybody. Marks are only comparable if grade has it too.
        shutil.copy(folder / "otter/bikes.csv", Folder(folder / "class").data(student))


def marks(release: Path) -> dict[str, float]:
    """Each student's automatic marks, without follow-through."""
    with Desk(release, "benchmark") as desk:
        checks = {id: sum(row.score.checks.values(), []) for id, row in desk.standings().items()}
    return {id: sum(c.points for c in checks[id] if c.passed and not c.followed) for id in checks}


def report(what: str, seconds: float) -> None:
    print(f"{what:<34}{seconds:8.1f} s   load average {os.getloadavg()[0]:.1f}", flush=True)


def main(folder: Path, students: int, sample: int, sandbox: str) -> None:
    ids = [f"s{number:03}" for number in range(students)]
    (folder / "roster.csv").write_text("id,name\n" + "".join(f"{id},Student\n" for id in ids))
    print(f"hw1, {students} students, {os.cpu_count()} cores.")
    release = ["coursework", "release", "hw1", "--out", "class", "--roster", "roster.csv"]
    report("release", timed(folder, *release))
    autograder = str(otter_zip(folder / "otter"))
    hand_in(folder, ids)

    find_sandbox(sandbox)  # a container's image is built once, and not for each class
    grade = ["coursework", "grade", "class", "in", "--sandbox", sandbox]
    report(f"grade, with {sandbox}", ours := timed(folder, *grade))
    report("grade again, nothing new", timed(folder, *grade))
    if not sample:
        return

    totals, theirs, differ = marks(folder / "class"), 0.0, []
    for id in ids[:sample]:
        theirs += timed(folder, "otter", "run", "-a", autograder, f"in/{id}.ipynb")
        tests = json.loads((folder / "results.json").read_text())["tests"]
        if sum(test.get("score", 0) for test in tests) != totals[id]:
            differ.append(id)
    ran = len(ids[:sample])
    theirs *= students / ran  # each run is a process of its own, so the loop's time is their sum
    report(f"otter run, scaled up from {ran}", theirs)
    print(f"grade is {theirs / ours:.1f} times as fast. {len(differ)} totals differ: {differ}")
    sys.exit(bool(differ))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--otter-sample", type=int, default=7, help="time otter on this many")
    parser.add_argument("--sandbox", default="bubblewrap", help="or podman, or docker")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), args.students, args.otter_sample, args.sandbox)
