"""The checks of chapter 4's exercises."""

import numpy as np

import lib

# Curves, with a row for each sample, and the truth at each point.
STUDIES = [
    (np.array([[5.0, 1], [6, 4], [10, 1]]), np.array([6.0, 5])),
    (np.array([[-2.0, 0, 3], [-7, 0, 4], [0, 3, -1]]), np.array([-1.0, 0.5, -2])),
    (np.array([[1.0, 2, 2, 9], [4, -3, 2, 0]]), np.array([3.0, 1, 2, 2])),
]

check_split = lib.Check(
    (1, 2.5, 3.5),
    slips={
        "Variance is scatter around the average estimate, not the truth.": (1, 3.5, 3.5),
        "These four are all the possible estimates, so divide by 4, not 3.": (1, 10 / 3, 3.5),
        "Bias is the average estimate minus the truth.": (-1, 2.5, 3.5),
        "Misses above and below cancel in a bias. Keep their signs.": (1.5, 2.5, 3.5),
    },
    within=0.01,
)

check_error = lib.Check(
    lambda curves, truth: np.mean((curves - truth) ** 2),
    cases=STUDIES,
    slips={
        "That is the squared bias alone. Square each sample's miss, and then average.": (
            lambda curves, truth: np.mean((curves.mean(axis=0) - truth) ** 2)
        ),
        "That is the variance alone. Measure from the truth.": (
            lambda curves, truth: curves.var(axis=0).mean()
        ),
        "Dividing the variance by one less than the number of samples makes the sum a little "
        "too large. Average the squared misses themselves.": (
            lambda curves, truth: np.mean(
                (curves.mean(axis=0) - truth) ** 2 + curves.var(axis=0, ddof=1)
            )
        ),
    },
)

check_bias = lib.Check(
    lambda curves, truth: curves.mean(axis=0) - truth,
    cases=STUDIES,
    slips={
        "Keep the sign, to see where the curve is too high and where too low.": (
            lambda curves, truth: abs(curves.mean(axis=0) - truth)
        ),
        "That is the squared bias.": lambda curves, truth: (curves.mean(axis=0) - truth) ** 2,
        "Average over the samples only, with axis=0.": lambda curves, truth: curves.mean() - truth,
    },
)

check_shrunk = lib.Check(
    lambda c, f, v: (c * f - f) ** 2 + c**2 * v,
    cases=[(0.5, 3, 2), (0.9, -4, 5), (-0.25, 1.5, 0.4)],
    slips={
        "The standard deviation is multiplied by c, so the variance is multiplied by c squared.": (
            lambda c, f, v: (c * f - f) ** 2 + c * v
        ),
        "Square the bias before you add it.": lambda c, f, v: c * f - f + c**2 * v,
        "Shrinking changes the variance too.": lambda c, f, v: (c * f - f) ** 2 + v,
        "The bias is the new average minus the truth.": lambda c, f, v: (c * f) ** 2 + c**2 * v,
    },
)

check_bandwidth = lib.Check(
    lambda n, sigma, bend: (4.5 * sigma**2 / (n * bend**2)) ** 0.2,
    cases=[(200, 0.5, 12), (50, 3, -40), (4000, 0.2, 0.7)],
    slips={
        "The MSE holds the squared bias, so A is (curvature / 6) squared.": (
            lambda n, sigma, bend: (0.75 * sigma**2 / (n * abs(bend))) ** 0.2
        ),
        "The window holds 2nh rows, so B is half of sigma squared.": (
            lambda n, sigma, bend: (9 * sigma**2 / (n * bend**2)) ** 0.2
        ),
        "sigma is a standard deviation. Square it.": (
            lambda n, sigma, bend: (4.5 * sigma / (n * bend**2)) ** 0.2
        ),
        "That is h to the fifth. Raise it to the power 1 / 5.": (
            lambda n, sigma, bend: 4.5 * sigma**2 / (n * bend**2)
        ),
    },
)
