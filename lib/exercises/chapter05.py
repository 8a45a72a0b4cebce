"""The checks of chapter 5's exercises."""

import numpy as np

import lib

check_scores = lib.Check(
    (2, 50, 8, 10),
    slips={
        "Those are sums. Divide by the number of workers.": (4, 100, 16, 20),
        "Give each MAPE in percent.": (2, 0.5, 8, 0.1),
        "Divide each miss by the wage, not by the fit.": (2, 25, 8, 25 / 3),
    },
    within=0.05,
)

check_worst = lib.Check(
    lambda e, count: np.sort(e**2)[-count:].sum() / np.sum(e**2),
    cases=[
        (np.array([1.0, -6, 2, 4, -1.5, 0.5]), 2),
        (np.array([3.0, -3, 0, 1, 3, -5, 2, -0.5]), 3),
        (np.array([-2.0, 7, 1]), 1),
        (np.array([4.0, -2, 2, 1, 2]), 2),
        (np.array([0.5, -4, 2, 2]), 4),
    ],
    slips={
        "A large negative residual is a large miss. Square, then sort.": (
            lambda e, count: np.sum(np.sort(e)[-count:] ** 2) / np.sum(e**2)
        ),
        "np.sort puts the smallest first. Take the last ones.": (
            lambda e, count: np.sort(e**2)[:count].sum() / np.sum(e**2)
        ),
        "The MSE adds squared misses, not absolute ones.": (
            lambda e, count: np.sort(abs(e))[-count:].sum() / abs(e).sum()
        ),
        "Compare a sum with a sum, not a mean with a mean.": (
            lambda e, count: np.sort(e**2)[-count:].mean() / np.mean(e**2)
        ),
    },
)

# Outcomes and fitted values. The last fit is worse than the mean.
FITS = [
    (np.array([2.0, 4, 9, 5, 10]), np.array([3.0, 5, 6, 7, 8])),
    (np.array([-3.0, 0, -3, 8]), np.array([-1.0, -2, -3, 4])),
    (np.array([1.0, -4, 2]), np.array([-3.0, 2, 2.5])),
]

check_r_squared = lib.Check(
    lambda y, fitted: 1 - np.mean((y - fitted) ** 2) / np.var(y),
    cases=FITS,
    slips={
        "That is the share that remains. Subtract it from 1.": (
            lambda y, fitted: np.mean((y - fitted) ** 2) / np.var(y)
        ),
        "The benchmark predicts the mean of y, not zero.": (
            lambda y, fitted: 1 - np.mean((y - fitted) ** 2) / np.mean(y**2)
        ),
        "The squared correlation gives this share for a least-squares line, "
        "but not for every curve.": lambda y, fitted: np.corrcoef(y, fitted)[0, 1] ** 2,
    },
)

check_cp = lib.Check(
    lambda y, fitted, df, sigma: np.mean((y - fitted) ** 2) + 2 * sigma**2 * df / len(y),
    cases=[(*FITS[0], 2, 3), (*FITS[1], 2.5, 0.5), (*FITS[2], 1, 1.5)],
    slips={
        "sigma is a standard deviation. Square it.": (
            lambda y, fitted, df, sigma: np.mean((y - fitted) ** 2) + 2 * sigma * df / len(y)
        ),
        "The optimism has a factor of 2.": (
            lambda y, fitted, df, sigma: np.mean((y - fitted) ** 2) + sigma**2 * df / len(y)
        ),
        "Divide the optimism by the number of rows.": (
            lambda y, fitted, df, sigma: np.mean((y - fitted) ** 2) + 2 * sigma**2 * df
        ),
        "Training error is too low, so add the optimism.": (
            lambda y, fitted, df, sigma: np.mean((y - fitted) ** 2) - 2 * sigma**2 * df / len(y)
        ),
    },
)

check_log_loss = lib.Check(
    lambda y, p: -np.mean(np.log(np.where(y == 1, p, 1 - p))),
    cases=[
        (np.array([1, 0, 1]), np.array([0.9, 0.2, 0.4])),
        (np.array([0, 0, 1, 0, 1]), np.array([0.5, 0.99, 0.3, 0.3, 0.75])),
        (np.array([0, 0]), np.array([0.1, 0.6])),
    ],
    slips={
        "When the outcome is 0, the probability given to it is 1 - probability.": (
            lambda y, p: -np.mean(np.log(p))
        ),
        "The rows with outcome 0 count too.": lambda y, p: -np.mean(y * np.log(p)),
        "That is the sum. Take the mean.": (
            lambda y, p: -np.sum(np.log(np.where(y == 1, p, 1 - p)))
        ),
        "Take logarithms first, and then the mean.": (
            lambda y, p: -np.log(np.mean(np.where(y == 1, p, 1 - p)))
        ),
    },
)
