"""What a notebook can and cannot do. Every file and listener that is probed is the test's own."""

import contextlib
import os
import pickle
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from classroom import PATIENT, code_of, save, solved, totals

from coursework.__main__ import main
from coursework.grade.scoring.running import Run, Session
from coursework.grade.scoring.score import score
from coursework.sandbox import SANDBOXES, Limits, Unsandboxed, container
from coursework.sandbox.interface import LIB, Unavailable, require
from coursework.sandbox.process import Process, Stopped

BEGIN = {"do": "begin", "files": {}, "answers": [], "mend": pickle.dumps({}).hex()}
LOOP = "while True: pass"
CROWD = "import os; os.system('sleep 9999 & ' * 40 + 'wait')"
MEAN, DOUBLE = "mean = x.mean()", "return 2 * values"


@pytest.fixture
def run(tiny, sandbox):
    def run(code, **limits):
        result = score(
            tiny, code, tiny.draw_data("secret", "ann"), sandbox, replace(PATIENT, **limits)
        )
        return [result.points(name) for name in ("q1", "q2", "q3")], result

    return run


@contextlib.contextmanager
def cells_in(sandbox):
    with contextlib.closing(Session({}, [], sandbox, PATIENT)) as session:

        def cell(source):
            run = Run(session, {1: source}, mend={})
            run.finish()
            return run

        yield cell


@pytest.mark.parametrize(
    ("old", "new", "points", "message"),
    [
        (MEAN, "mean = (", [0, 2, 4], "SyntaxError"),
        (MEAN, "import os; os._exit(0)", [0, 2, 4], "crashed Python"),
        (MEAN, "mean = input()", [0, 2, 4], "EOFError"),
        (MEAN, CROWD, [0, 2, 4], "more than 32 processes"),
    ],
)
def test_a_fault_costs_only_its_own_question(run, tiny, old, new, points, message):
    earned, result = run(code_of(solved(tiny, (old, new))))
    assert earned == points
    assert message in result.model_dump_json()


@pytest.mark.parametrize(
    ("old", "new", "points"),
    [
        (MEAN, f"{MEAN}\n{LOOP}\ntwo = 2", [1, 2, 4]),
        (DOUBLE, LOOP, [1, 0, 4]),
    ],
)
def test_an_endless_loop_costs_only_its_own_statement(run, tiny, old, new, points):
    code = code_of(solved(tiny, (old, new)))
    if old == MEAN:  # what follows the loop in its cell is needed later
        code = [cell.replace(DOUBLE, "return two * values") for cell in code]
    earned, result = run(code, seconds=2)
    assert earned == points and "ran for more than" in result.stopped[0]


def test_the_limit_is_on_cpu_time_and_the_clock_only_ends_a_long_wait(sandbox):
    """A process that waits stands for one that a busy machine is not running."""
    with contextlib.closing(Process(sandbox, PATIENT)) as process:
        process.ask(BEGIN, 60)
        process.ask({"do": "parse", "source": "import time; time.sleep(1.1); time.sleep(999)"}, 60)
        process.ask({"do": "execute", "index": 0}, 60)
        assert process.ask({"do": "execute", "index": 1}, 1)["seconds"] < 1
        with pytest.raises(Stopped, match="ran for more than"):
            process.ask({"do": "execute", "index": 2}, 0.01)


@pytest.mark.parametrize(
    "hog", ["a = np.ones(10**11)", "a = []\nwhile True: a.append(np.ones(10**6))"]
)
def test_a_memory_hog_costs_only_its_own_question(run, tiny, hog):
    earned, result = run(code_of(solved(tiny, (MEAN, hog))), megabytes=400)
    assert earned == [0, 2, 4]
    assert "ran out of memory" in result.stopped[0]


def test_ordinary_habits_cost_nothing(run, tiny):
    cells = [cell for cell in code_of(solved(tiny)) if "loadtxt" not in cell]  # set-up deleted
    cells += cells[1:3] + code_of(tiny.notebook)[2:]  # duplicates, both solved and blank
    cells += ["%matplotlib inline\n!ls\ndisplay(x)", "%%time\nprint('a' * 10**7)", "1 / 0"]
    cells += ["%%capture\nx + 1", "from IPython.display import display\ndisplay(x)"]
    earned, result = run(cells)
    assert earned == [1, 2, 4]
    assert list(result.errors.values()) == ["ZeroDivisionError: division by zero"]


def test_redefining_lib_or_the_key_changes_nothing_that_is_expected(run, tiny):
    cheat = """
import sys, types, lib
lib.Linear = lambda: types.SimpleNamespace(fit=lambda *_: types.SimpleNamespace(fitted=[0, 0]))
sys.modules["key"] = types.SimpleNamespace(close=lambda *_: True)
np.allclose = lambda *args, **kwargs: True
open("data.csv", "w").write("x\\n1\\n1")
class Anything(float):
    __eq__ = lambda self, other: True
"""
    code = code_of(solved(tiny, (MEAN, "mean = Anything(1)")))
    assert run([cheat, *code])[0] == [0, 2, 0]


def test_hidden_inputs_cannot_be_carried_into_feedback(run, tiny):
    leak = "raise type(f'E{values}', (Exception,), {})(values)"
    _, result = run(code_of(solved(tiny, (DOUBLE, leak))))
    assert result.checks["q2"][0].remark == "double raised an error."
    assert not result.errors


def test_a_whole_notebook_has_a_time_limit_too(run, monkeypatch):
    monkeypatch.setattr(Limits, "budget", PATIENT.seconds)  # which one restart uses up
    with pytest.raises(TimeoutError, match="used up all 600 seconds"):
        run(["import os; os._exit(0)"] * 100)


def test_files_network_and_environment_are_out_of_reach(tmp_path, monkeypatch, sandbox):
    """The same probes succeed without the sandbox, which shows that they are real probes."""
    (tmp_path / "gradebook.csv").write_text("private")
    monkeypatch.setenv("COURSEWORK_TEST_VALUE", "private")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        cells_in(sandbox) as inside,
        cells_in(Unsandboxed()) as outside,
    ):
        for probe in [
            f"open({str(tmp_path / 'gradebook.csv')!r}).read()",
            f"open({str(tmp_path / 'planted')!r}, 'w').close()",
            f"import socket; socket.create_connection({listener.getsockname()}).close()",
            "import os; os.environ['COURSEWORK_TEST_VALUE']",
        ]:
            assert inside(probe).errors and not outside(probe).errors, probe


def test_the_promised_packages_are_there_and_the_grader_is_not(sandbox):
    with cells_in(sandbox) as cell:
        promised = "numpy, pandas, matplotlib.pyplot, scipy, statsmodels.api, sklearn, lib"
        reply = cell(f"import {promised}, coursework; coursework.grade()")
        assert reply.session.missing == {"coursework"} and not reply.errors


def test_only_scratch_space_can_be_written_and_it_is_bounded(sandbox):
    with cells_in(sandbox) as cell:
        for path in ["/course/lib/planted.py", "/planted", "/dev/planted", "/var/tmp/planted"]:
            assert cell(f"open({path!r}, 'w')").errors, path
        for path in ["big", "/tmp/big", "/dev/shm/big"]:
            assert "No space left" in cell(f"open({path!r}, 'wb').write(bytes(2**28))").errors[1]


def test_a_release_where_the_sandbox_would_show_it_is_refused():
    with pytest.raises(ValueError, match="Students' code can read"):
        SANDBOXES["bubblewrap"].require_hidden(LIB / "release")


def test_no_container_outlives_an_endless_loop(podman):
    process = Process(podman, PATIENT)
    process.ask(BEGIN, PATIENT.seconds)
    listing = ["podman", "ps", "--quiet", "--filter", f"name={process.label}"]
    assert subprocess.check_output(listing)
    process.ask({"do": "parse", "source": LOOP}, PATIENT.seconds)
    with pytest.raises(Stopped, match="ran for more than"):
        process.ask({"do": "execute", "index": 0}, 0)
    assert not subprocess.check_output(listing)


def test_the_image_is_made_from_nothing_of_this_computers_but_lib():
    files = container.image_files()
    assert {name.split("/")[1] for name in files if "/" in name} == {"lib", "inside"}
    assert b"scikit-learn==" in files["Dockerfile"] and ":3.15-slim" in container.BASE_IMAGE
    command = container.Container("docker", "image").command(Limits(), "label")
    assert not {"-v", "--volume", "--mount", "--read-only-tmpfs=false"} & set(command)


def test_a_container_gets_no_proxy(podman, monkeypatch):
    """Docker's client fills in these ten from config.json, unless the command gives them."""
    names = [f"{kind}_proxy" for kind in ("http", "https", "ftp", "all", "no")]
    names += [name.upper() for name in names]
    command = container.Container("docker", "image").command(Limits(), "label")
    assert {f"--env={name}=" for name in names} <= set(command)
    for name in names:
        monkeypatch.setenv(name, "http://ann:hunter2@proxy.test")
    with cells_in(podman) as cell:
        assert not cell("import os; assert 'hunter2' not in str(os.environ)").errors


def test_a_program_that_never_answers_is_given_up():
    with pytest.raises(Unavailable, match="no answer in 0.1 seconds"):
        require([sys.executable, "-c", "import time; time.sleep(999)"], "hangs", seconds=0.1)


def test_docker_is_chosen_by_itself_where_there_is_no_bubblewrap(
    release_tiny, tiny, tmp_path, monkeypatch, capsys, podman
):
    """Podman stands behind the name, as it does when it is installed as podman-docker."""
    (tmp_path / "bin").mkdir()
    script = f'#!/bin/sh\nPATH="{os.environ["PATH"]}" exec {shutil.which("podman")} "$@"\n'
    (tmp_path / "bin" / "docker").write_text(script)
    (tmp_path / "bin" / "docker").chmod(0o755)
    out = release_tiny("id,name\na,Ann\n")
    save(tmp_path / "in" / "a.ipynb", solved(tiny))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    main(["grade", str(out), str(tmp_path / "in")])
    assert "(sandbox: docker)" in capsys.readouterr().out and totals(out) == {"a": "7"}


def test_without_a_sandbox_it_stops_and_says_how_to_get_one(
    release_tiny, tiny, tmp_path, monkeypatch
):
    out = release_tiny("id,name\na,Ann\n")
    save(tmp_path / "in" / "a.ipynb", solved(tiny))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(
        SystemExit, match=r"(?s)macOS, Windows.*apt install bubblewrap.*--no-sandbox"
    ):
        main(["grade", str(out), str(tmp_path / "in")])
    assert not (out / "gradebook.csv").exists()
