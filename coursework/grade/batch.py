"""Score many notebooks at once, each in its own sandbox."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Generator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from coursework.assignment import Assignment
from coursework.grade import scoring
from coursework.grade.record import Scored
from coursework.grade.scoring.score import score
from coursework.sandbox import Limits, Sandbox
from coursework.sandbox.inside.watch import cap_memory
from coursework.sandbox.interface import ENVIRONMENT, INSIDE, LIB
from coursework.storage import Files, digest, source_files


class Job(NamedTuple):
    result: Scored  # with no score yet
    code: list[str]
    data: Files


@cache
def software() -> str:
    """Changes with ``lib`` or with the rules of scoring, either of which calls for a regrade."""
    return digest(source_files(LIB, INSIDE, Path(scoring.__file__).parent))


def score_all(
    assignment: Assignment, jobs: list[Job], sandbox: Sandbox, limits: Limits, workers: int | None
) -> Generator[Scored]:
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # one core for each worker
        os.environ.setdefault(name, ENVIRONMENT[name])
    workers = min(workers or min(os.process_cpu_count() or 1, 32), len(jobs))
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, _start_worker, (limits,)) as pool:
        try:
            runs = [pool.submit(_score_one, assignment, job, sandbox, limits) for job in jobs]
            for run in tqdm(as_completed(runs), "Grading", len(runs), disable=None):
                yield run.result()
        except BrokenExecutor:
            raise OSError(
                "A grading process was killed, perhaps for want of memory. Run the same command "
                "again to carry on from here, with --jobs 1 if it happens again."
            ) from None
        except BaseException:
            for worker in context.active_children():
                worker.terminate()
            raise


def _start_worker(limits: Limits) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent stops the workers
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # LAPACK prints, given a student's odd numbers
    # A short reply can describe a vast array, which the tests must not be able to build.
    cap_memory(max(limits.megabytes, Limits.megabytes))


def _score_one(assignment: Assignment, job: Job, sandbox: Sandbox, limits: Limits) -> Scored:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwind, and so stop the notebook too
    try:
        job.result.score = score(assignment, job.code, job.data, sandbox, limits)
    except Exception as error:  # one notebook never stops the batch; the next run tries it again
        job.result.error = f"{type(error).__name__}: {error}"
    except SystemExit:
        os._exit(1)  # or the pool would hand this worker another notebook
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    return job.result
