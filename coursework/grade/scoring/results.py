"""What scoring a notebook finds."""

from pydantic import BaseModel


class Check(BaseModel):
    """The outcome of one test. All but ``right`` is safe to show the student."""

    about: str
    points: float
    passed: bool
    followed: bool = False  # it passed by follow-through
    remark: str = ""
    yours: dict[str, str] = {}  # by variable
    right: dict[str, str] = {}


class Score(BaseModel):
    checks: dict[str, list[Check]]  # by question
    errors: dict[int, str]  # by code cell, counting from 1
    stopped: list[str]  # the limits that were reached
    environment: list[str] = []  # what the notebook needed, and the sandbox lacks
    facts: dict[str, float]  # this student's right values of the variables named in a rubric
    own_facts: dict[str, str] = {}  # and what their notebook has for them

    def points(self, question: str) -> float:
        return sum(check.points for check in self.checks[question] if check.passed)

    @property
    def total(self) -> float:
        return sum(map(self.points, self.checks))

    def keep(self, earlier: Score) -> None:
        """An answer that passed this same test with another version of lib is still right."""
        for question, checks in self.checks.items():
            for n, old in enumerate(earlier.checks.get(question, [])[: len(checks)]):
                checks[n] = old if old.passed and not old.followed else checks[n]
