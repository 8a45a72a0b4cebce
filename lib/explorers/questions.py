"""Check-yourself questions. The feedback is plain HTML and CSS, so it needs no kernel or script."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_uppercase

from lib.explorers.tags import OWN_KEYS, PLAIN_TEXT, Html, static, tag


@dataclass(frozen=True)
class Question:
    """A multiple-choice question, in plain text.

    Parameters
    ----------
    prompt
        What is asked.
    choices
        Each choice, in the order shown, with why it is right or wrong.
    answer
        The right choice.

    Examples
    --------
    >>> choices = {"A width": "That is a bandwidth.", "A share of the rows": "So its width varies."}
    >>> lib.Question("What is a span?", choices, answer="A share of the rows").letter
    'B'
    """

    prompt: str
    choices: Mapping[str, str]
    answer: str

    def __post_init__(self) -> None:
        if not isinstance(self.choices, Mapping) or not 2 <= len(self.choices) <= 26:
            raise ValueError(f"choices must map 2 to 26 choices to reasons, got {self.choices!r}")
        if self.answer not in self.choices:
            raise ValueError(f"answer must be one of {list(self.choices)}, got {self.answer!r}")

    @property
    def letter(self) -> str:
        """The letter of the right choice."""
        return ascii_uppercase[list(self.choices).index(self.answer)]


@dataclass(frozen=True, repr=False)
class Quiz:
    """Questions that show as the last line of a cell."""

    questions: tuple[Question, ...]

    def to_html(self) -> str:
        """A piece of HTML that needs no kernel and fetches nothing."""
        numbered = list(enumerate(self.questions, start=1))
        answers = [_answer(number, question) for number, question in numbered]
        return tag("style", "", static("theme.css", "quiz.css")) + tag(
            "form",  # a form of its own keeps these radio buttons apart from another quiz's
            f"lib-quiz {PLAIN_TEXT}",
            *(_question(number, question) for number, question in numbered),
            tag("div", "lib-answers", tag("strong", "", "Answers"), *answers),
            method="dialog",
            autocomplete="off",
            **OWN_KEYS,
        )

    def _repr_html_(self) -> str:
        return self.to_html()

    def __repr__(self) -> str:
        lines = []
        for number, question in enumerate(self.questions, start=1):
            lines.append(f"{number}. {question.prompt}")
            lines += map("   {}. {}".format, ascii_uppercase, question.choices, strict=False)
        return "\n".join(lines)


def quiz(*questions: Question) -> Quiz:
    """Show questions that explain each choice as soon as the reader picks it.

    Examples
    --------
    >>> choices = {"A width": "That is a bandwidth.", "A share of the rows": "So its width varies."}
    >>> lib.quiz(lib.Question("What is a span?", choices, answer="A share of the rows"))
    1. What is a span?
       A. A width
       B. A share of the rows
    """
    if not questions or not all(isinstance(question, Question) for question in questions):
        raise ValueError(f"quiz takes one or more lib.Question arguments, got {questions!r}")
    return Quiz(questions)


def _answer(number: int, question: Question) -> Html:
    choice = tag("strong", "", f"{number}. {question.letter}. {question.answer}")
    return tag("div", "", choice, tag("div", "", str(question.choices[question.answer])))


def _question(number: int, question: Question) -> Html:
    choices = []
    for letter, (choice, reason) in zip(ascii_uppercase, question.choices.items(), strict=False):
        kind, verdict = (
            ("right", "Right. ") if choice == question.answer else ("wrong", "Not quite. ")
        )
        radio = tag("input", type="radio", name=f"question-{number}", value=letter)
        label = tag(
            "label",
            "",
            radio,
            tag("span", "lib-letter", f"{letter}. "),
            tag("span", "", str(choice)),
        )
        feedback = tag("div", "lib-feedback", tag("strong", "", verdict), str(reason))
        choices.append(
            tag(
                "div", f"lib-choice lib-{kind}", label, tag("div", "", feedback, aria_live="polite")
            )
        )
    return tag("fieldset", "", tag("legend", "", f"{number}. {question.prompt}"), *choices)
