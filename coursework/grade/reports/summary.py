"""What the class got wrong, on one page that names nobody."""

from collections import Counter

from coursework.grade.reports.pages import PAGES, criteria
from coursework.grade.standing import Standing


def summary_page(rows: list[Standing]) -> str:
    assignment, scored = rows[0].assignment, [row for row in rows if row.score]
    lost: Counter[tuple[str, str]] = Counter()  # students, by question and check
    slips: Counter[tuple[str, str]] = Counter()  # students, by question and remark
    for row in scored:
        for name, checks in (row.score.checks if row.score else {}).items():
            failed = [check for check in checks if check.points and not check.passed]
            lost.update({(name, check.about) for check in failed})
            slips.update({(name, check.remark) for check in failed if check.remark})
    return PAGES.get_template("summary.html").render(
        assignment=assignment,
        rows=scored,
        students=len(rows),
        lost=lost,
        slips=sorted((-n, *slip) for slip, n in slips.items() if "not answered" not in slip[1]),
        parts={question.name: criteria(question.rubric)[0] for question in assignment.questions},
    )
