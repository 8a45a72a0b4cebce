"""Assignment 6, beyond what test_assignments.py asks of every assignment."""

import numpy as np
import pytest
from classroom import load, lost

from coursework.key import answer_key

# Written from the questions' wording, with scikit-learn where the master has NumPy.
OTHER_METHODS = """
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneGroupOut
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
def nearest_mean(known, y, new, k):
    return make_pipeline(StandardScaler(), KNeighborsRegressor(k)).fit(known, y).predict(new)
a, b = flats[training], flats[~training]
sets = [np.c_[table, junk][:, : 3 + count] for count in (0, 20, 100)]
error_by_junk = pd.Series(lib.mse(b.rent, nearest_mean(s[:240], a.rent, s[240:], 15)) for s in sets)
def backfit(columns, y, rounds):
    left, terms = y - y.mean(), [0] * columns.shape[1]
    for j in list(range(len(terms))) * rounds:
        curve = lib.Loess().fit(columns[:, j], left + terms[j]).fitted
        left, terms[j] = left + terms[j] - curve + curve.mean(), curve - curve.mean()
    return np.transpose(terms)
def ridge_slopes(columns, y, penalty):
    return Ridge(penalty).fit(StandardScaler().fit_transform(columns), y).coef_
models = [lib.Linear(), lib.Additive(span=1), DecisionTreeRegressor(random_state=0)]
def error(model, a, b):
    fit = lib.fit_model(model, a[names], a.rent)
    return lib.mse(b.rent, fit.predict(b[names], extrapolate=True))
cv_by_row = [np.mean([error(m, flats.iloc[i], flats.iloc[j])
    for i, j in LeaveOneGroupOut().split(flats, groups=row_fold)]) for m in models]
cv_by_building = lib.cross_validate(models, flats[names], rent, cluster=building_fold)["mse"]
pile = pd.DataFrame(models[2].fit(a[names].iloc[r], a.rent.iloc[r]).predict(b[names])
                    for r in resamples)
tree_error = np.mean([lib.mse(b.rent.values, row) for row in pile.values])
bagged_error = ((pile.mean() - b.rent.values) ** 2).mean()
chosen_error, flattered_error = (error(m, flats, pd.read_csv("new_flats.csv")) for m in models[1:])
"""


def test_other_correct_methods_score_full_marks():
    assert lost("hw6", [OTHER_METHODS]) == {}


@pytest.mark.parametrize("student", range(3))
def test_a_students_numbers_tell_the_story_that_the_rubric_expects(student):
    assignment = load("hw6")
    with answer_key(assignment, assignment.draw_data("story", str(student))) as key:
        assert np.argmin(key.cv_by_row) == 2 and np.argmin(key.cv_by_building) == 1
        assert key.error_by_junk[0] < min(key.error_by_junk[1:])
        assert key.flattered_error > 2 * key.cv_by_row[2]
