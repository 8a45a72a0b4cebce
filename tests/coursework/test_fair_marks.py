"""One slip costs once, right work is not lost, and feedback says what went wrong."""

import re

import pytest
from classroom import code_of, load, lost, marked, solved

from coursework.compare import likely_slip

MSE = "np.mean((y - predicted) ** 2)"


def edited(name, *edits):
    return code_of(solved(load(name), *edits))


def failed(result):
    return [c for checks in result.checks.values() for c in checks if c.points and not c.passed]


@pytest.mark.parametrize(
    ("name", "edits", "expected"),
    [
        ("hw4", [(MSE, f"np.sqrt({MSE})")], {"q1": 1}),
        ("hw4", [(MSE, "np.maen((y - predicted) ** 2)")], {"q1": 1}),
        ("hw4", [(MSE, "np.mean((y - predicted) ** 2")], {"q1": 1}),
        ("hw4", [("def mse_of", "def mse_off")], {"q1": 1}),
        ("hw4", [("100 * np.mean", "np.mean"), (")) ** 2  #", "))  #")], {"q1": 1, "q6": 2}),
        ("hw4", [("np.argmin(cv_by_span)", "np.argmin(training_by_span)")], {"q5": 1}),
        ("hw1", [("w=np.sqrt(weights)", "w=weights")], {"q5": 1}),
        (
            "hw1",
            [("int(len(x) * span)", "round(len(x) * span)"), ("< 2].mean()", "< 1].mean()")],
            {"q1": 1, "q2": 1},
        ),
        ("hw1", [("line_forecast, window_forecast", "for temp in (15, 30): pass")], {"q2": 1}),
        ("hw2", [("(1 - level) / 2", "0.025"), (".std(", ".var(")], {"q3": 1, "q5": 1}),
        ("hw3", [("np.mean(bias**2)", "np.mean(bias) ** 2")], {"q3": 1}),
        ("hw3", [("degree=2", "degree=1")], {"q1": 1}),  # in a helper that four questions use
        ("hw5", [("ddof=1", "ddof=0"), ("[2.5, 97.5]", "[5, 95]")], {"q1": 1, "q6": 1}),
        ("hw5", [("w=np.sqrt(weight)", "w=weight")], {"q3": 1}),  # the jumps are built on it
        ("hw5", [("right - left", "left - right")], {"q6": 1}),
        ("hw5", [(', "cluster": pupils["school"]', "")], {"q7": 1}),
    ],
)
def test_one_slip_costs_once(name, edits, expected):
    assert lost(name, edited(name, *edits)) == expected


def test_the_same_slip_in_three_questions_costs_once():
    code = [cell.replace("ddof=1", "ddof=0") for cell in edited("hw3")]
    assert lost("hw3", code) == {"q2": 1}


def test_leaving_out_the_clusters_everywhere_costs_once():
    code = [re.sub(r', "?cluster"?[=:] ?\w+\["school"\]', "", cell) for cell in edited("hw5")]
    assert lost("hw5", code) == {"q2": 1}


def test_a_slip_is_known_again_after_an_unknown_mistake():
    code = edited("hw3", ("0.5, [18])[:, 0]", "0.5, [18])[::-1, 0]"))
    assert lost("hw3", [cell.replace("ddof=1", "ddof=0") for cell in code]) == {"q1": 1, "q2": 1}


@pytest.mark.parametrize(
    ("name", "code"),
    [
        (
            "hw1",
            "def loess_at(x, y, x0, span, degree): return x0\nloess_forecast = 30.0\n"
            "narrow_curve = wide_curve = grid\nloess_shift = line_shift = 0",
        ),
        (
            "hw3",
            "peak_estimates = np.full(100, true_peak)\npeak_bias = peak_variance = 0 * noise_sd",
        ),
        ("hw4", "training_by_span = cv_by_span = gcv_by_span = np.zeros(len(spans))"),
        ("hw4", "def mse_of(y, predicted): return 1.0\nmodel_mse = [1.0] * 4"),
    ],
)
def test_made_up_answers_that_agree_with_each_other_earn_nothing(name, code):
    assert marked(name, [*code_of(load(name).notebook), code]).total == 0


def test_mending_keeps_the_type_that_the_students_code_expects():
    edits = [
        ("[cv_error(wind, power, fold, span) for span in spans]", "pd.Series(spans, index=spans)"),
        ("spans[np.argmin(cv_by_span)]", "cv_by_span.idxmin()"),
    ]
    assert lost("hw4", edited("hw4", *edits)) == {"q5": 1}


def test_follow_through_does_not_excuse_a_second_mistake():
    edits = [(MSE, f"np.sqrt({MSE})"), ("wind < 7", "wind < 9")]
    assert lost("hw4", edited("hw4", *edits)) == {"q1": 1, "q3": 2}


def test_a_constant_function_does_not_make_later_answers_right():
    code = ["def mse_of(y, predicted): return 1.0", "model_mse = [mse_of(1, 1)] * 4"]
    assert marked("hw4", code).total == 0


@pytest.mark.parametrize(
    "edits",
    [
        [
            (
                "line_forecast = lib",
                "import absent_plots as sns\nsns.set_theme()\nline_forecast = lib",
            )
        ],
        [("    q = int(", "    import absent_plots.objects\n    q = int(")],
        [("import lib", "from google.colab import drive\ndrive.mount('/content')\nimport lib")],
        [("import numpy as np", "import nunpy as np")],
        [("def radius_of(x,", "from __future__ import annotations\ndef radius_of(x: Array,")],
        [
            (
                "window_forecast = hires[",
                "import io\nfrom google.colab import files\n"
                "uploaded = pd.read_csv(io.BytesIO(files.upload()['bikes.csv']))\n"
                "window_forecast = uploaded.hires[",
            )
        ],
        [
            ("lib.Linear().fit(temp, hires).predict([30])[0]", "line.predict([[30]])[0]"),
            (
                "line_forecast = line",
                "from sklearn.linear_model import LinearRegression\n"
                "line = LinearRegression().fit(temp[:, None], hires)\nline_forecast = line",
            ),
        ],
        *[
            [("hires[np.abs(temp - 30) < 2]", f"{read}.query('28 < temp < 32').hires")]
            for read in [
                r"pd.read_csv(r'C:\Users\Ann\Downloads\bikes (1).csv')",
                "lib.read_table('/Users/ann/bikes.csv')",
                "pd.read_csv('/content/drive/MyDrive/' + 'bikes.csv')",
                "pd.read_csv(open(__import__('pathlib').Path.home() / 'hw1' / 'bikes.csv'))",
            ]
        ],
        [("corrected = hires.copy()", "radius_of = radius_hot = 0\ncorrected = hires.copy()")],
        [("corrected = hires.copy()", "narrow_curve[:] = 0\ncorrected = hires.copy()")],
    ],
)
def test_right_work_is_not_lost_to_a_habit(edits):
    result = marked("hw1", edited("hw1", *edits))
    reused = "radius_of = radius_hot" in edits[0][1]  # loess_at then fails for the student too
    assert result.total == 16 - reused


def test_a_name_can_be_reused_even_if_the_self_checks_were_deleted():
    code = [cell for cell in edited("hw1") if not cell.startswith("grader")]
    assert marked("hw1", [*code, "radius_of = line_forecast = temp = None"]).total == 16


def test_the_environment_is_named_when_it_is_the_cause():
    edit = ("hires[np.abs(temp - 30) < 2].mean()", "__import__('absent_package').mean(hires)")
    result = marked("hw1", [*edited("hw1", edit), "open('my-notes.txt')"])
    assert result.total == 15
    assert result.environment[0] == "absent_package is not installed"
    assert "my-notes.txt" in result.environment[1]


def test_a_package_is_blamed_only_if_it_was_used():
    edit = (
        "    q = int(",
        "    import absent_plots, absent_package\n    absent_package.f()\n    q = int(",
    )
    code = [cell.replace("= radius_of(temp", "= (temp") for cell in edited("hw1", edit)[:6]]
    assert marked("hw1", code).environment == [
        "absent_package is not installed"
    ]  # called by a test alone


def test_feedback_has_the_students_value_and_the_likely_slip():
    edits = [
        ("np.abs(temp - 30) < 2", "(temp - 30) < 2"),
        (
            "np.average(temp - 30, weights=hot_weights)",
            "np.average(temp - 30, weights=hot_weights).round(1)",
        ),
        (
            "line_shift = lib.Linear().fit(temp, corrected).predict([30])[0] - line_forecast",
            "line_shift = ...",
        ),
    ]
    window, offset, shift = failed(marked("hw1", edited("hw1", *edits)))
    assert "absolute value" in window.remark
    assert "has been rounded" in offset.remark
    assert float(offset.yours["average_offset"]) == round(float(offset.right["average_offset"]), 1)
    assert shift.remark == "line_shift is not answered."


@pytest.mark.parametrize(
    ("answer", "remark"),
    [
        ("hires[np.abs(temp - 30) < 2].mean", "Is a () missing?"),
        ("np.ones((1500, 1)) - np.ones(1500)", "far too many values"),
        ("pd.Series([[1], [1, 2]])", "only numbers"),
    ],
)
def test_an_answer_of_the_wrong_kind_is_named_and_stops_nothing(answer, remark):
    result = marked("hw1", edited("hw1", ("hires[np.abs(temp - 30) < 2].mean()", answer)))
    [check] = failed(result)
    assert remark in check.remark and not result.stopped


@pytest.mark.parametrize(
    ("answer", "slip"),
    [
        ([4.1, 9.9], "has been rounded"),
        ([-4.123, -9.876], "wrong sign"),
        ([412.3, 987.6], "factor of 100"),
        ([4.123**0.5, 9.876**0.5], "square root"),
        ([9.876, 4.123], "wrong order"),
        ([4.125, 9.87], "rounded on the way"),
        (4.123, "should hold 2 value"),
        ("4 and 10", "only numbers"),
    ],
)
def test_slips_that_any_question_invites(answer, slip):
    assert slip in likely_slip(answer, [4.123, 9.876])
    assert likely_slip([1, 2], [4.123, 9.876]) == ""
