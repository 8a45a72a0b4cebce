"""What a notebook can and cannot do. Every file and listener that is probed is the test's own."""

import contextlib
import os
import shutil
import socket
import subprocess
from dataclasses import replace

import pytest
from classroom import PATIENT, code_of, save, solved, totals

from coursework.__main__ import main
from coursework.grade.scoring.running import Session
from coursework.grade.scoring.score import score
from coursework.sandbox import SANDBOXES, Limits, Unsandboxed, container
from coursework.sandbox.interface import LIB
from coursework.sandbox.process import Process, Stopped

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
        session.ask("", do="begin", files={}, answers=[], mend={})
        yield lambda source: session.ask("", do="run", source=source, moment="", keep=False)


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
    ("old", "endless", "points"),
    [(MEAN, {"source": f"{LOOP}  # SOLUTION"}, [0, 2, 4]), (DOUBLE, {"do": "call"}, [1, 0, 4])],
)
def test_an_endless_loop_costs_only_its_own_question(run, tiny, monkeypatch, old, endless, points):
    def ask(process, request, seconds, ask=Process.ask):  # only the loop's time is ever up
        return ask(process, request, 0 if endless.items() <= request.items() else seconds)

    monkeypatch.setattr(Process, "ask", ask)
    earned, result = run(code_of(solved(tiny, (old, LOOP))))
    assert earned == points and "ran for more than" in result.stopped[0]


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
            assert "error" in inside(probe) and "error" not in outside(probe), probe


def test_the_promised_packages_are_there_and_the_grader_is_not(sandbox):
    with cells_in(sandbox) as cell:
        promised = "numpy, pandas, matplotlib.pyplot, scipy, statsmodels.api, sklearn, lib"
        reply = cell(f"import {promised}, coursework; coursework.grade()")
        assert reply["missing"] == ["coursework"] and "error" not in reply


def test_only_scratch_space_can_be_written_and_it_is_bounded(sandbox):
    with cells_in(sandbox) as cell:
        for path in ["/course/lib/planted.py", "/planted", "/dev/planted", "/var/tmp/planted"]:
            assert "error" in cell(f"open({path!r}, 'w')"), path
        for path in ["big", "/tmp/big", "/dev/shm/big"]:
            assert "No space left" in cell(f"open({path!r}, 'wb').write(bytes(2**28))")["message"]


def test_a_release_where_the_sandbox_would_show_it_is_refused():
    with pytest.raises(ValueError, match="Students' code can read"):
        SANDBOXES["bubblewrap"].require_hidden(LIB / "release")


def test_no_container_outlives_an_endless_loop(podman):
    process = Process(podman, PATIENT)
    process.ask({"do": "begin", "files": {}, "answers": [], "mend": {}}, PATIENT.seconds)
    listing = ["podman", "ps", "--quiet", "--filter", f"name={process.label}"]
    assert subprocess.check_output(listing)
    with pytest.raises(Stopped, match="ran for more than"):
        process.ask({"do": "run", "source": LOOP, "moment": "", "keep": False}, 0)
    assert not subprocess.check_output(listing)


def test_the_image_is_made_from_nothing_of_this_computers_but_lib():
    files = container.image_files()
    assert {name.split("/")[1] for name in files if "/" in name} == {"lib", "inside"}
    assert b"scikit-learn==" in files["Dockerfile"]
    command = container.Container("docker", "image").command(Limits(), "label")
    assert not {"-v", "--volume", "--mount", "--read-only-tmpfs=false"} & set(command)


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
