"""Draw an exam from a bank of questions. docs/exam.md describes the parts."""

from argparse import ArgumentParser
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--chapters", required=True, help="such as 1-7 or 1-4,6,9")
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder, outside the course")
    add("--minutes", default="50", help="the exam's length, or 'all' for every question (50)")
    add("--versions", type=int, default=2, metavar="N", help="printed versions, 0 to 26 (2)")
    add("--variants", type=int, default=20, metavar="N", help="for an LMS, 0 to 200 (20)")
    add("--title", default="Exam")
    add("--paper", choices=["letter", "a4"], default="letter")
    add("--add", type=Path, nargs="+", action="extend", default=[], help="your questions' files")
    add("--skip", nargs="+", action="extend", default=[], help="names of questions to leave out")
    add("--seed", type=Path, metavar="FILE", help="an earlier exam's seed.txt, to repeat it")
