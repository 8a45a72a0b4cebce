"""The shipped assignments, graded as real notebooks."""

import functools
import itertools
import re
import runpy
import zipfile
from unittest.mock import patch

import nbclient
import nbformat
import numpy as np
import pytest
from classroom import PATIENT, code_cell, code_of, load, lost, marked, solved

from coursework import practice
from coursework.__main__ import main
from coursework.assign import library
from coursework.grade.scoring.score import score
from coursework.key import answer_key, run_test, solve
from coursework.storage import write_files

NAMES = library.shipped()
WAIT = {"startup_timeout": 600, "iopub_timeout": 600}
each_assignment = pytest.mark.parametrize("name", NAMES)


def passes(test, key, notebook):
    try:
        run_test(test, key, [getattr(notebook, name) for name in test.names])
    except AssertionError:
        return False
    return True


def all_tests(assignment):
    return [test for question in assignment.questions for test in question.tests]


@each_assignment
def test_outline(name):
    *automatic, written = load(name).questions
    assert len(automatic) >= 6 and load(name).points == 20
    for question in automatic:
        assert [test.points for test in question.tests if not test.hidden] == [0]
        assert question.points == sum(test.points for test in question.tests if test.hidden) > 0
    assert written.written and "**Rubric**" in written.rubric and "**Sample" in written.rubric


@each_assignment
def test_a_mistake_that_recurs_is_one_slip(name):
    slips = [slip for question in load(name).questions for slip in question.slips]
    for one, other in itertools.combinations(slips, 2):
        assert one.identity == other.identity or one.message != other.message


@each_assignment
def test_the_solution_scores_full_marks_in_the_sandbox(name, sandbox):
    assignment = load(name)
    data = assignment.draw_data("secret", "ann")
    result = score(assignment, code_of(solved(assignment)), data, sandbox, PATIENT)
    assert result.total == 16
    assert not result.errors and result.facts


@each_assignment
def test_a_blank_scores_nothing(name):
    result = marked(name, code_of(load(name).notebook))
    remarks = [
        check.remark for checks in result.checks.values() for check in checks if check.points
    ]
    assert result.total == 0 and all(remark.endswith("is not answered.") for remark in remarks)
    assert not result.errors


@each_assignment
def test_another_students_numbers_score_nothing(name):
    assignment = load(name)
    with answer_key(assignment, assignment.draw_data("secret", "ben")) as key:
        values = {n: getattr(key, n) for n in assignment.answers}
    code = [
        f"{n} = np.array({np.asarray(v).tolist()})" for n, v in values.items() if not callable(v)
    ]
    assert sum(lost(name, code).values()) == 16


@each_assignment
def test_the_solution_passes_every_test_on_other_students_data(name):
    assignment = load(name)
    for student in range(5):
        with answer_key(assignment, assignment.draw_data("secret", str(student))) as key:
            assert all(passes(test, key, key) for test in all_tests(assignment))


@each_assignment
def test_each_slip_costs_marks_and_is_caught_by_a_self_check(name):
    assignment, missed = load(name), []
    with answer_key(assignment, assignment.draw_data("secret", "ann")) as key:
        for question in filter(lambda question: question.tests, assignment.questions):
            assert question.slips, question.name
            for slip in question.slips:
                slipped = solve(assignment, [slip])
                failed = {test.hidden for test in question.tests if not passes(test, key, slipped)}
                missed += [] if failed == {True, False} else [(question.name, slip.wrong, failed)]
    assert not missed


@pytest.mark.parametrize("answer", ["line_forecast", "window_forecast"])
def test_the_first_self_check_refuses_a_made_up_number(answer):
    assignment = load("hw1")
    with answer_key(assignment, assignment.draw_data("secret", "ann")) as key:
        setattr(key, answer, 99999)
        assert not passes(assignment.questions[0].tests[0], key, key)


def test_the_first_self_check_sees_a_forgotten_abs_in_any_students_data():
    assignment = load("hw1")
    for student in range(20):
        with answer_key(assignment, assignment.draw_data("secret", str(student))) as key:
            key.window_forecast = key.hires[key.temp - 30 < 2].mean()
            assert not passes(assignment.questions[0].tests[0], key, key)


# Written from the questions' wording, by other routes than the masters take.
OTHER_METHODS = {
    "hw1": """
line_forecast = pd.Series(np.polyval(np.polyfit(temp, hires, 1), [30]))
window_forecast = bikes.query("28 <= temp <= 32")[["hires"]].mean()
def local(x, x0, span): return lib.Loess(span=span, degree=0).fit(x, x).local(x0, extrapolate=True)
def radius_of(x, x0, span): return local(x, x0, span).radius
radius_mild, radius_hot = radius_of(temp, 15, 0.25), radius_of(temp, 30, 0.25)
def tricube_weights(x, x0, h): return [max(0, 1 - (abs(v - x0) / h) ** 3) ** 3 for v in x]
def loess_at(x, y, x0, s, d): return lib.Loess(span=s, degree=d).fit(x, y).predict(np.ravel(x0))
average_forecast = loess_at(temp, hires, 30, 0.25, 0)
average_offset = loess_at(temp, temp, 30, 0.25, 0) - 30
loess_forecast = loess_at(temp, hires, 30, 0.25, 1)
narrow_curve = pd.Series(loess_at(temp, hires, range(3, 33), 0.25, 1), index=range(3, 33))
wide_curve = [loess_at(temp, hires, t, 0.9, 1) for t in range(3, 33)]
day = (bikes["temp"] - 30).abs().idxmin()
loess_shift = 200 * lib.Loess(span=0.25, degree=1).fit(temp, hires).smoother_weights(30)[day]
line_shift = 200 * lib.Linear().fit(temp, hires).smoother_weights(30)[day]
""",
    "hw2": """
def curve(model, table, at): return model.fit(table.age, table.price).predict(at, extrapolate=True)
def pile(model, at): return pd.DataFrame([curve(model, cars.iloc[r], at) for r in resamples])
guide, narrow_curves, wide_curves = curve(narrow, cars, guide_ages), *(
    pile(model, guide_ages) for model in (narrow, wide))
first_guide = [curve(narrow, cars.iloc[resamples[0]], a) for a in guide_ages]
def percentile_band(curves, level):
    return [pd.DataFrame(curves).quantile(0.5 + sign * level / 2) for sign in (-1, 1)]
narrow_width, wide_width = (
    (c.quantile(0.975) - c.quantile(0.025)).mean() for c in (narrow_curves, wide_curves))
gap_at_4 = curve(wide, cars, [4]) - curve(narrow, cars, [4])
formula_se, bootstrap_se = narrow.fit(age, price).standard_error(guide_ages), np.std(
    narrow_curves.to_numpy(), axis=0)
car_lower, car_upper = percentile_band(pile(narrow, age), 0.95)
share_inside = cars["price"].between(car_lower, car_upper).mean()
drop = -np.diff(curve(narrow, cars, [5, 6]))
drop_interval = (narrow_curves[4] - narrow_curves[5]).quantile([0.025, 0.975])
""",
    "hw3": """
def pile(span, size=1):
    groups = surveys.groupby(surveys["survey"] // size)
    rows = [lib.Loess(span=span).fit(g.hour, g.demand).predict(hours) for _, g in groups]
    return pd.DataFrame(rows, columns=hours)
def decompose(curves, true_values):
    errors = pd.DataFrame(np.asarray(curves) - true_values)
    return pd.Series({"bias2": (errors.mean() ** 2).mean(), "variance": errors.var().mean()})
peak_estimates, big_estimates = pile(0.5)[18], pile(0.5, 4)[18]
first_miss, peak_bias = peak_estimates[0] - true_peak, (peak_estimates - true_peak).mean()
peak_variance, peak_bias_se = peak_estimates.var(), peak_estimates.sem()
table = pd.DataFrame([decompose(pile(s), truth) for s in spans], index=spans)
bias2_by_span, variance_by_span = table["bias2"], table["variance"]
best_span, estimation_error = table.sum(axis=1).idxmin(), table.sum(axis=1).min()
prediction_error = noise_sd * noise_sd + estimation_error
big_peak_bias, big_peak_variance = big_estimates.mean() - true_peak, big_estimates.var()
big_error_by_span = pd.Series({s: ((pile(s, 4) - truth) ** 2).to_numpy().mean() for s in spans})
big_best_span, big_estimation_error = big_error_by_span.idxmin(), big_error_by_span.min()
""",
    "hw4": """
mse_of = lib.mse
def mape_of(y, predicted): return lib.mape(y[y > 0], predicted[y > 0])
models = [lib.Linear(), lib.Regressogram(bins=6), lib.Piecewise(bins=3), lib.Loess(span=0.4)]
table = lib.fit_table([model.fit(wind, power) for model in models])
model_mse, model_df = table["mse"], table[["df"]]
parts = [(power[m], models[3].fit(wind, power).predict(wind[m])) for m in (wind < 7, wind >= 7)]
(light_mse, strong_mse), (light_mape, strong_mape) = (
    [measure(*part) for part in parts] for measure in (mse_of, mape_of))
def cv_error(x, y, labels, span):
    fits = {k: lib.Loess(span=span).fit(x[labels != k], y[labels != k]) for k in set(labels)}
    return sum(((f.predict(x[labels == k], extrapolate=True) - y[labels == k]) ** 2).sum()
               for k, f in fits.items()) / len(x)
training_by_span = lib.fit_table([lib.Loess(span=s).fit(wind, power) for s in spans])["mse"]
cv_by_span = tuple(cv_error(wind, power, fold, s) for s in spans)
chosen_cv, chosen_span = min(zip(cv_by_span, spans))
gcv_by_span = lib.select_span(wind, power, method="gcv", spans=spans).scores["score"]
april = pd.read_csv("april.csv")
april_chosen, april_narrowest = (
    lib.mse(april.power, lib.Loess(span=s).fit(wind, power).predict(april.wind))
    for s in (chosen_span, 0.05))
""",
    "hw5": """
import statsmodels.api as sm
def rho_of(e, labels): return 1 - pd.Series(e).groupby(labels).var().mean() / pd.Series(e).var()
residuals = lib.Loess(span=1).fit(no_grant.poverty, no_grant.score).residuals
rho = rho_of(residuals, no_grant.school)
n_eff = 1300 / (1 + 9 * rho)
x, y, g = no_grant.poverty, no_grant.score, no_grant.school
cv_by_pupil = lib.select_span(x, y, spans=spans).scores["score"]
cv_by_school = [lib.cross_validate([lib.Loess(s)], x, y, cluster=g).mse.iloc[0] for s in spans]
def local_line(x, y, x0, radius):
    near = abs(x - x0) < radius
    d = x[near] - x0
    return sm.WLS(y[near], sm.add_constant(d), (1 - abs(d / radius) ** 3) ** 3).fit().params
slope_at_15, slope_at_40 = (local_line(x.values, y.values, at, 10)[1] for at in (15, 40))
def ends(result): return result.lower, result.upper
c = lib.smooth(x.values, y.values, cluster=g.values)
slope_interval, p_line = ends(c.average_slope()), c.linearity().p_value
mean_interval = c.band(30).to_frame()[["lower", "upper"]]
pupil_interval = ends(c.prediction_band(30))
t, v = (lib.smooth(d.poverty, d.score, cluster=d.school) for _, d in no_grant.groupby("area"))
gap_interval = ends(t.minus(v, 30))
held_slope = lib.smooth(x, y, controls=no_grant[["earlier"]], cluster=g).average_slope().estimate
raw_gap = pupils.groupby(pupils.poverty >= 50).score.mean().diff().iloc[1]
def rows_of(labels, drawn): return [i for d in drawn for i in np.where(labels == d)[0]]
def jump(d):
    a, b = (local_line(s.poverty.values, s.score.values, 50, 15)[0]
            for _, s in d.groupby(d.poverty > 50))
    return b - a
hand_jump = jump(pupils)
boot_jumps = pd.Series([jump(pupils.set_index("school").loc[d]) for d in draws])
boot_interval = boot_jumps.quantile([0.025, 0.975])
def at_50(y, **more): return lib.jump(pupils.poverty, y, 50, cluster=pupils.school, **more)
j = at_50(pupils.score, controls=pupils.earlier)
effect, (effect_lower, effect_upper) = j.estimate, ends(j)
placebo_lower, placebo_upper = ends(at_50(pupils.earlier))
tutoring_held = at_50(pupils.score, controls=pupils[["tutoring", "earlier"]]).estimate
""",
}


@pytest.mark.parametrize("name", OTHER_METHODS)
def test_other_correct_methods_score_full_marks(name):
    assert lost(name, [OTHER_METHODS[name]]) == {}


@pytest.mark.parametrize("name", OTHER_METHODS)
def test_other_correct_methods_pass_the_self_checks(name, practised):
    # In a student's kernel the checks get the objects themselves, where grading gets copies.
    assignment = load(name).model_copy(
        update={"solution": [*load(name).setup, OTHER_METHODS[name]]}
    )
    with answer_key(assignment, assignment.draw_data("practice", name)) as notebook:
        assert all(passes(t, None, notebook) for t in all_tests(assignment) if not t.hidden)
        for question in assignment.questions[:-1]:
            exact_check(practised / name)(question.name, vars(notebook))


@pytest.fixture(scope="module")
def practised(downloads):
    for name in NAMES:
        with zipfile.ZipFile(downloads / f"{name}.zip") as archive:
            archive.extractall(downloads / "unpacked")
    return downloads / "unpacked"


def exact_check(folder):
    return runpy.run_path(str(folder / "tests" / "answers" / "check.py"))["check"]


def test_a_practice_copy_checks_the_real_answer_and_names_the_slip(practised):
    assignment, check = load("hw1"), exact_check(practised / "hw1")
    with answer_key(assignment, assignment.draw_data("practice", "hw1")) as key:
        for question in assignment.questions:
            for slip in question.slips:
                with pytest.raises(AssertionError, match=re.escape(slip.message)):
                    check(question.name, vars(solve(assignment, [slip])))
        with pytest.raises(AssertionError, match="has been rounded"):
            check("q1", vars(key) | {"line_forecast": round(key.line_forecast, -1)})


def assert_gives_nothing_away(name, text):
    assignment = load(name)
    assert not re.search(
        r"SOLUTION|HIDDEN|hidden=True|import key|make_data|Rubric|Sample ans", text
    )
    source = library.find(name).read_text(encoding="utf-8")
    answers = re.findall(r"^\s*(.+?)  # SOLUTION$", source, re.M)
    for block in re.findall(r"# BEGIN SOLUTION[ A-Z]*\n([^`]*?)# END SOLUTION", source):
        answers += [line.strip() for line in block.splitlines() if len(line.strip()) > 25]
    assert len(answers) > len(assignment.questions)
    assert not [line for line in answers if line in text]


@each_assignment
def test_the_download_gives_nothing_away(name, downloads):
    with zipfile.ZipFile(downloads / f"{name}.zip") as archive:
        assert f"{name}/{name}.ipynb" in archive.namelist()
        text = "".join(archive.read(file).decode() for file in archive.namelist())
    assert_gives_nothing_away(name, text)


@pytest.fixture(scope="module")
def made_once():
    with patch.object(practice, "practice_copy", functools.cache(practice.practice_copy)):
        yield


@pytest.fixture(scope="module")
def downloads(tmp_path_factory, made_once):
    folder = tmp_path_factory.mktemp("downloads")
    practice.write_downloads(folder)
    return folder


def test_the_published_book_links_to_the_downloads_and_holds_no_solution(site):
    page = (site / "book" / "assignments.html").read_text(encoding="utf-8")
    text = "".join(
        path.read_text(encoding="utf-8")
        for path in site.rglob("*")
        if path.suffix in (".html", ".md", ".ipynb", ".py")
    )
    for name in NAMES:
        assert f'href="../practice/{name}.zip"' in page
        assert zipfile.is_zipfile(site / "practice" / f"{name}.zip")
        assert load(name).questions[-1].rubric[-60:] not in text
        assert not list(site.rglob(f"{name}.md"))


def test_practice_never_overwrites_work(tmp_path, made_once):
    main(["practice", "--out", str(tmp_path)])
    (tmp_path / "hw2" / "hw2.ipynb").write_text("my work")
    main(["practice", "--out", str(tmp_path)])
    assert (tmp_path / "hw2" / "hw2.ipynb").read_text() == "my work"


def test_self_checks_work_in_a_real_kernel_after_renaming(tmp_path, made_once):
    write_files(tmp_path, practice.practice_copy("hw1"))
    (tmp_path / "hw1.ipynb").rename(tmp_path / "007.ipynb")
    notebook = solved(load("hw1"), ("np.abs(x - x0) / radius", "(x - x0) / radius"))
    notebook["cells"].append(code_cell("grader.export(pdf=False)"))
    notebook = nbformat.from_dict(notebook)
    nbclient.NotebookClient(notebook, allow_errors=True, **WAIT).execute(cwd=str(tmp_path))
    said = {
        cell.source: cell.outputs[-1].get("data", {}).get("text/plain")
        for cell in notebook.cells
        if cell.source.startswith("grader.check")
    }
    assert "All test cases passed" in said['grader.check("q2")']
    assert "take the absolute value" in said['grader.check("q3")']
    assert "q7 results" in said["grader.check_all()"]
    assert list(tmp_path.glob("007_*.zip"))


def test_run_all_reaches_the_end_of_an_unfinished_notebook(practised):
    notebook = nbformat.read(practised / "hw2" / "hw2.ipynb", as_version=4)
    [cell] = [cell for cell in notebook.cells if "drop = ..." in cell.source]
    cell.source = "drop = guide[4] - guide[5]"  # while guide is still blank
    nbclient.NotebookClient(notebook, **WAIT).execute(cwd=str(practised / "hw2"))
    failed = [c for c in notebook.cells if any("ename" in out for out in c.get("outputs", []))]
    assert failed == [cell]
    assert "guide is not answered yet" in notebook.cells[-1].outputs[-1].data["text/plain"]
    assert "scikit-learn" in notebook.cells[1].source


def test_the_shared_handout_gives_nothing_away(tmp_path, capsys):
    main(["release", "hw1", "--out", str(tmp_path / "out")])
    assert "as public as the repository" in capsys.readouterr().out
    handout = [path for path in (tmp_path / "out" / "handout").rglob("*") if path.is_file()]
    assert_gives_nothing_away("hw1", "".join(path.read_text("utf-8") for path in handout))
