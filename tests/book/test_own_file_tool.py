"""The Python behind "Your own file", called as the page calls it."""

import io
import json
import re
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from numpy.testing import assert_allclose

import lib
from page import calls, own_file

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "id": range(200),
        "dose": RNG.uniform(0, 10, 200).round(2),
        "effect": RNG.normal(size=200).round(2),
        "arm": RNG.choice(["a", "b"], 200),
        "ward": RNG.integers(0, 20, 200),
        "age": RNG.integers(20, 70, 200),
        "day": pd.date_range("2024-01-01", periods=200),
        "cured": RNG.random(200) < 0.4,
    }
)
TABLE["effect"] += np.sin(TABLE["dose"]).round(2)
TABLE.loc[:2, "age"] = np.nan


def call(name, content=None, /, **arguments):
    files = {} if content is None else {"content": content}
    answer = json.loads(calls.answer(f"page.own_file:tool.{name}", json.dumps(arguments), files))
    assert "error" not in answer, answer
    return answer["result"]


def read(table, origin="file", **options):
    text = table if isinstance(table, str) else table.to_csv(index=False)
    return call("read", text.encode(), name="trial.csv", options=options, origin=origin)


def numbers():
    return pd.read_csv(io.BytesIO(call("download", kind="csv").encode()))


def words(html):
    return BeautifulSoup(html, "html.parser").select_one(".lib-readout").get_text(" ")


@pytest.mark.parametrize(
    ("columns", "x", "y"),
    [
        (list(TABLE), "dose", "effect"),
        (["arm", "effect", "day"], "day", "effect"),
        (["cured", "age"], "age", "cured"),
        (["id", "effect"], "id", "effect"),
    ],
)
def test_it_starts_on_the_first_two_usable_columns(columns, x, y):
    assert read(TABLE[columns])["start"] == {"x": x, "y": y}


def test_a_table_with_no_pair_says_so():
    assert "only 'dose'" in read(TABLE[["dose"]].assign(site=[*"abcd"] * 50))["question"]["text"]


def test_the_numbers_and_findings_are_those_of_lib():
    read(TABLE)
    shown = words(
        call("fit", x="dose", y="effect", cluster="ward", controls=["age", "arm"])["html"]
    )
    assert "Used 197 of 200 rows" in shown and "3 rows have no age" in shown
    call("move", span=0.4)
    rows = TABLE.dropna()
    curve = lib.smooth(
        rows["dose"], rows["effect"], span=0.4, cluster=rows["ward"], controls=rows[["age", "arm"]]
    )
    assert_allclose(numbers()["upper 95%"], curve.band().upper)
    assert_allclose(numbers()["slope lower 95%"], curve.slope().lower)
    assert call("findings")[0]["topics"] == curve.summary().findings


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg")
@pytest.mark.parametrize(
    ("origin", "choices"),
    [
        ("file", {"x": "dose", "y": "effect", "group": "arm", "controls": ["age"]}),
        ("file", {"x": "day", "y": "effect", "group": "cured"}),
        ("pasted", {"x": "age", "y": "cured", "cluster": "ward"}),
        ("file", {"x": "dose", "y": "arm", "time": "day"}),
        ("example", {"x": "school", "y": "wage"}),
    ],
)
def test_the_code_repeats_the_numbers(tmp_path, monkeypatch, origin, choices):
    text = call("example") if origin == "example" else TABLE.to_csv(index=False, sep=";")
    if origin == "file":
        (tmp_path / "trial.csv").write_text(text)
    monkeypatch.chdir(tmp_path)
    read(text, origin, skip_rows=[7])
    call("fit", **choices)
    exec(call("download", kind="py"), variables := {})
    plt.close("all")
    last = numbers().tail(len(variables["band"].x))
    assert_allclose(last["lower 95%"], variables["band"].lower)
    assert_allclose(last.filter(regex="^slope( per day)?$").squeeze(), variables["slope"].estimate)


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg")
def test_the_files_text_stays_text(tmp_path, monkeypatch):
    x, y, label = "=1+1 <b>{x}</b>", 'it\'s "y" \\', "@<img src=x>"
    table = TABLE.rename(columns={"dose": x, "effect": y}).replace({"arm": {"a": label}})
    table.to_csv(tmp_path / "trial.csv", index=False)
    read(table)
    html = call("fit", x=x, y=y, group="arm")["html"] + "".join(call("move", span=0.5)["panels"])
    assert not BeautifulSoup(html, "html.parser").select("b, img")
    assert {x, y} <= set(ElementTree.fromstring(call("download", kind="svg")).itertext())
    assert numbers().columns[1] == f"'{x}" and numbers()["arm"][0] == f"'{label}"
    monkeypatch.chdir(tmp_path)
    exec(call("download", kind="py"), variables := {})
    plt.close("all")
    assert variables["curve"].x_name == x


def test_a_column_that_is_not_offered_has_its_reason():
    unfit = read(TABLE.assign(site=[*"abcdefgh"] * 25, year=2024))["unfit"]
    assert dict(unfit["y"]) == {
        "day": "dates",
        "site": "text with 8 values",
        "year": "only one value",
    }
    assert dict(unfit["group"])["site"] == "8 values, and 5 is the most"


def test_a_yes_or_no_outcome_is_a_probability_that_names_its_event():
    table = TABLE.assign(answer=np.where(TABLE["cured"], "Yes", "No"))
    assert "answer" in read(table)["menus"]["y"]
    assert "Probability that answer is Yes" in call("fit", x="dose", y="answer")["html"]
    assert_allclose(
        numbers()["estimate"], lib.smooth(table["dose"], table["cured"]).band().estimate
    )


def test_groups_are_compared_at_one_value_of_a_control_and_named_in_full():
    """The groups differ only through age, so their raw gap is 10 and their adjusted gap is 0."""
    older = np.arange(200) % 2
    names = np.array(
        [f"Patients who were referred by a hospital {'in the region ' * 5}{n}" for n in "AB"]
    )
    age = np.random.default_rng(1).uniform(20, 70, 200).round() + 10 * older
    read(TABLE.assign(arm=names[older], age=age, effect=TABLE["effect"] + age))
    call("fit", x="dose", y="effect", group="arm", controls=["age"])
    assert abs(np.diff(numbers().groupby("arm")["estimate"].mean()).item()) < 1
    lines = ["".join(t.itertext()) for t in ElementTree.fromstring(call("download", kind="svg"))]
    text = " ".join(" ".join(lines).split())
    assert f"age at {np.median(age):g}" in text and all(name in text for name in names)


def test_a_doubtful_column_asks_only_when_it_is_used():
    table = TABLE.assign(day=[f"0{i % 9 + 1}/0{i % 7 + 1}/2024" for i in range(200)])
    assert call("fit", **read(table)["start"])["fitted"]
    question = call("fit", x="day", y="effect")["question"]
    read(table, **question["answers"][0]["options"])
    assert call("fit", x="day", y="effect")["fitted"]


def test_a_group_that_is_too_small_is_named_and_the_others_are_drawn():
    read(TABLE.assign(arm=["rare"] * 3 + ["usual"] * 197))
    shown = words(call("fit", x="dose", y="effect", group="arm")["html"])
    assert "Used 197 of 200" in shown and re.search("No curve for rare: .* rows", shown)


@pytest.mark.parametrize("x", ["dose", "day"])
def test_a_curve_that_stops_short_of_a_remote_row_says_why(x):
    read(TABLE)
    assert "too sparse" not in words(call("fit", x=x, y="effect")["html"])
    remote = TABLE.tail(1).assign(dose=60, day=pd.Timestamp("2031-01-01"))
    read(pd.concat([TABLE, remote]))
    assert "too sparse" in words(call("fit", x=x, y="effect")["html"])


@pytest.mark.parametrize("group", ["", "arm"])
def test_a_stray_y_is_counted_and_does_not_squash_the_curve(group):
    read(TABLE.assign(effect=TABLE["effect"].mask(TABLE.index == 100, 60)))
    assert "(1 off the scale)" in call("fit", x="dose", y="effect", group=group)["html"]
    assert own_file.tool.drawing.y.high < 15


@pytest.mark.parametrize("text", ["x,y\n1,2\n2,3\n3,5\n", "x,y\n1,\n2,\n,3\n,4\n"])
def test_rows_that_support_no_curve_get_the_reason(text):
    result = call("fit", **read(text)["start"])
    assert not result["fitted"] and "No curve" in words(result["html"])


@pytest.mark.parametrize("limit", [50, 150])
def test_too_many_rows_are_refused(monkeypatch, limit):
    monkeypatch.setattr(own_file, "MAX_ROWS", limit)
    assert f"up to {limit} rows" in read(TABLE)["question"]["text"]


def test_a_random_walk_is_drawn_with_the_reason_for_no_band():
    price = np.random.default_rng(0).normal(size=600).cumsum().round(2)
    read(pd.DataFrame({"day": pd.date_range("2024-01-01", periods=600), "price": price}))
    html = call("fit", x="day", y="price")["html"]
    assert "wanders like a random walk" in words(html)
    assert numbers()["estimate"].notna().all() and numbers()["lower 95%"].isna().all()
    assert "wanders" in call("findings")[0]["topics"]["noise"]
    assert "nan" not in call("download", kind="svg")
