"""Random terms: whatever is done, in whatever order, no scored work is lost or changes owner."""

import random
import shutil

import pytest
from classroom import gradebook, read_csv, save, solved

from coursework.grade import commands
from coursework.grade.desk import Desk

pytestmark = pytest.mark.usefixtures("quick_scores")
PEOPLE = {"4001": "ashzoe", "4002": "leebo", "101": "roeann"}
ROSTER = 'Student,ID,Section\n"Ash, Zoë",4001,A\n"Lee, Bo",4002,A\n"Roe, Ann",101,A\n'
SLIPS = [("x.mean()", "x.max()"), ("2 * values", "values"), ("np.diff", "np.ravel")]


def grade(out, folder, again=False, choose=False):
    return commands.run(
        "grade", out, "none", submissions=folder, again=again, late=False, choose=choose
    )


def hand_in(rng, tiny, root):
    """Folders of random files. Each answer is its sender's id and a serial number."""
    folders = [root / f"batch {number}" for number in range(4)]
    for serial in range(1, 19):
        sender, stamp = rng.choice([*PEOPLE, "9999"]), rng.choice([*PEOPLE, None])
        name = rng.choice(
            [
                f"{PEOPLE.get(sender, 'monroeann')}_{sender}_{serial}_tiny",
                f"STAT 101/hw_{sender}_attempt_2027-01-{serial:02}-10-00-00_tiny",
                f"anon_{sender}_{serial}_tiny",
                f"Gus {serial}/tiny",
                f"{sender} ({serial})" if sender in PEOPLE else f"poemax_{sender}_{serial}_tiny",
            ]
        )
        edits = rng.sample(SLIPS, rng.randrange(3))
        notebook = solved(tiny, *edits, answer=f"{sender} {serial}", student=stamp)
        spoiled = [{}, notebook | {"metadata": {"coursework": {"assignment": "hw4"}}}]
        save(rng.choice(folders) / f"{name}.ipynb", rng.choice([*spoiled, *[notebook] * 5]))
    return [folder for folder in folders if folder.exists()]


def look(out):
    """Who holds each scored piece of work, and its marks, checked against who sent it."""
    scored = {}
    with Desk(out, "look") as desk:
        for student, row in desk.standings().items():
            for file in filter(lambda file: row.score_of(file.work), row.handed_in):
                answer = desk.record.notebook(file.work).writing(desk.assignment).answers["q4"]
                assert answer.split()[0] == student
                scored[file.code] = student, row.score_of(file.work).total
            if any(row.score_of(file.work) for file in row.files):
                assert gradebook(out)[student]["status"] in ("graded", "needs marking", "duplicate")
            if row.marks.get("comment"):  # a comment quotes the answer that it was written on
                assert row.marks["comment"] == row.writing.answers["q4"]
    return scored


def mark_someone(rng, out):
    with Desk(out, "look") as desk:
        rows = [row for row in desk.standings().values() if row.work]
        for row in rng.sample(rows, len(rows))[:1]:
            typed = f"id,q4,comment\n{row.student.id},2,{row.writing.answers['q4']}\n"
            (out / "marks.csv").write_text(typed)
    grade(out, None)


@pytest.mark.parametrize("seed", range(20))
def test_the_gradebook_does_not_depend_on_the_order_of_grading(release_tiny, tiny, tmp_path, seed):
    rng = random.Random(seed)
    folders, books = hand_in(rng, tiny, tmp_path), []
    for name in "one", "other":
        out = release_tiny(ROSTER, out=tmp_path / name)
        for folder in rng.sample([*folders, rng.choice(folders)], len(folders) + 1):
            grade(out, folder)
        books.append((gradebook(out), look(out)))
    assert books[0] == books[1] and books[0][1]


@pytest.mark.parametrize("seed", range(20))
def test_no_scored_work_is_lost_or_changes_owner(release_tiny, tiny, tmp_path, seed):
    rng, out = random.Random(seed), release_tiny(ROSTER)
    folders = hand_in(rng, tiny, tmp_path)
    grade(out, folders[0])

    def tidy():
        for path in sorted(rng.choice(folders).iterdir()):
            if rng.random() < 0.4:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    steps = [
        lambda: grade(out, rng.choice(folders), choose=rng.random() < 0.3),
        lambda: grade(out, rng.choice(folders), again=True),
        lambda: scored and commands.run("choose", out, "none", code=rng.choice(sorted(scored))),
        lambda: scored and commands.run("withdraw", out, "none", code=rng.choice(sorted(scored))),
        lambda: mark_someone(rng, out),
        lambda: release_tiny(f"id,name\njoiner{rng.randrange(3)},Ann Roe\n") and grade(out, None),
        tidy,
    ]
    for _ in range(15):
        scored, before, runs = look(out), gradebook(out), commands.history(out, None)
        rng.choice(steps)()
        assert scored.items() <= look(out).items()
        after = gradebook(out)
        changed = {
            id for id in before if list(before[id].values())[2:8] != list(after[id].values())[2:8]
        }
        if commands.history(out, None) != runs:
            assert changed <= {row["id"] for row in read_csv(out / "changes.csv")}
            if rng.random() < 0.3:
                commands.run("undo", out, "none", number=None)
                assert before.items() <= gradebook(out).items() and look(out) == scored
        else:
            assert not changed
