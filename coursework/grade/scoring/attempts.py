"""Try one test on a notebook that has been run."""

from dataclasses import dataclass, field
from typing import Any

from coursework.assignment import Question, Test
from coursework.grade.scoring.running import Interrupted, Run, Unanswered
from coursework.key import Key, run_test


@dataclass
class Attempt:
    question: Question
    test: Test
    # The test's variables, at each moment of the notebook when all of them had values.
    readings: list[dict[str, Any]] = field(default_factory=list)
    failure: Exception | None = None

    @classmethod
    def read(cls, question: Question, test: Test, run: Run) -> Attempt:
        attempt = cls(question, test)
        for cell in run.moments(question.name, test.names):
            try:
                attempt.readings.append({name: run.get(name, cell) for name in test.names})
            except Unanswered as reason:
                attempt.failure = attempt.failure or reason
        return attempt

    @property
    def values(self) -> dict[str, Any]:
        return self.readings[0] if self.readings else {}

    def failure_against(self, key: Key) -> Exception | None:
        """Why the test fails with this key, or None if it passes at any of the moments."""
        failures: list[Exception] = []
        for reading in self.readings:
            try:
                run_test(self.test, key, list(reading.values()))
                return None
            except Interrupted as reason:
                self.readings = []  # never wait for it again
                return reason
            except Exception as error:
                failures.append(error)
        return failures[0] if failures else self.failure or Unanswered()

    def passes(self, key: Key) -> bool:
        return self.failure_against(key) is None
