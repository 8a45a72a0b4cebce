"""Everything that deserves the instructor's look, with what to do about it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from coursework.grade.owners import Owners
from coursework.grade.record import Seen
from coursework.grade.standing import Standing
from coursework.grade.state import State

# Most pressing first. Those from 'missing' on need no action, so a run only counts them.
KINDS = ["held", "duplicate", "check owner", "not counted", "changed answer", "error", "corrupt"]
KINDS += ["wrong assignment", "environment", "limit", "not in canvas.csv", "not in moodle.csv"]
KINDS += ["feedback not in zip", "scores less", "another's notebook", "zero"]
KINDS += ["missing", "late", "no answer", "resubmitted", "unused"]
SHOWN = 15
ADVICE = {
    "held": "Give a held file an owner with 'assign DIR CODE ID', or accept the suggested owners "
    "with 'assign DIR --suggested'. 'withdraw DIR CODE' dismisses one.",
    "duplicate": "Settle a duplicate with 'choose DIR CODE'. To prefer all the work in one folder, "
    "grade it with --choose.",
}


class Problem(NamedTuple):
    id: str
    kind: str
    detail: str


def find_problems(state: State, standings: list[Standing], owners: Owners) -> list[Problem]:
    problems = [Problem("", "held", _held(file, owners)) for file in state.held]
    for row in standings:
        found = [*_about_files(row, owners), *_about_marks(row)]
        problems += [Problem(row.student.id, kind, detail) for kind, detail in found]
    return problems


def summarise(problems: list[Problem]) -> list[str]:
    kinds = Counter(problem.kind for problem in problems)
    if not kinds:
        return []
    pressing = [p for p in problems if KINDS.index(p.kind) < KINDS.index("missing")][:SHOWN]
    return [
        "In problems.csv: " + ", ".join(f"{kind} {n}" for kind, n in kinds.items()) + ".",
        *("  " + ": ".join(filter(None, [p.kind, p.id, p.detail])) for p in pressing),
        *(advice for kind, advice in ADVICE.items() if kind in kinds),
    ]


def _held(file: Seen, owners: Owners) -> str:
    verdict = owners.verdict(file)
    facts = [f"{file} {verdict.doubt}"]
    facts += [f"It {file.fault}"] if file.fault else []
    facts += [f"It was handed out to {file.stamp.student}"] if file.stamp.student else []
    facts += [f"Suggested owner: {verdict.suggestion}"] if verdict.suggestion else []
    return ". ".join(facts)


def _about_files(row: Standing, owners: Owners) -> Iterator[tuple[str, str]]:
    def with_marks(file: Seen) -> str:
        score = row.score_of(file.work)
        return f"{file} from {file.source}" + (f" ({score.total:g} marks)" if score else "")

    state, student = row.state, row.student.id
    if not row.handed_in:
        yield "missing", "no file was found"
    if len(row.contenders) > 1:
        yield "duplicate", f"choose one of {' or '.join(map(with_marks, row.contenders))}"
    later = list(state.files)[state.choices[row.choice.code] :] if row.choice else []
    for file in row.files:
        error = state.errors.get((student, file.work))
        if file not in row.usable:
            yield "unused" if row.file and not file.work else file.failing, f"{file} {file.fault}"
        elif error:
            yield "error", f"{file}: {error}"
        elif row.file and file.work != row.work and file.code in later:
            yield "not counted", f"{with_marks(file)} came after you chose {row.file}"
        elif row.file and file.work != row.work:
            other = row.score_of(file.work)
            less = other and row.score and row.score.total < other.total and not row.choice
            yield (
                "scores less" if less else "resubmitted",
                f"{row.file} counts, and not {with_marks(file)}",
            )
    if row.file:
        verdict = owners.verdict(row.file)
        if verdict.owner != student and not state.credits[row.file.code].by_instructor:
            doubt = verdict.doubt or f"now matches {verdict.owner}"
            yield "check owner", f"{row.file} {doubt}. It counts until you assign it"
        if row.file.stamp.student not in (None, student):
            yield "another's notebook", f"{row.file} was handed out to {row.file.stamp.student}"
        if row.late:
            yield "late", str(row.file)


def _about_marks(row: Standing) -> Iterator[tuple[str, str]]:
    for name, value in row.outdated.items():
        where = "" if name in row.writing.answers else " in marks.csv"
        yield "changed answer", f"{name} needs marking again{where}. The earlier work had {value}"
    if not (score := row.score):
        return
    for text in dict.fromkeys(score.stopped):
        yield "limit", text
    if score.environment and not score.perfect:
        causes = "; ".join(score.environment)
        yield "environment", f"marks may have been lost to the grader's environment: {causes}"
    for name, text in row.writing.answers.items():
        if not text and not row.marks.get(name):
            fate = "counts 0" if row.points[name] == 0 else "needs a look: there is other text"
            yield "no answer", f"{name} is blank in {row.file}, and {fate}"
    if not score.total:
        yield "zero", f"{row.file} earned no automatic marks"
