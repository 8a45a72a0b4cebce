"""The curve at one span, with the controls held fixed by Robinson's method.

Robinson takes the curve in x out of y and out of each control, and regresses what is left. With S
the smoother and R = I - S, that minimises the squares of R (y - controls' effect). Put
K = I - R'R. The minimum is where that effect is the plain regression of y - K m on the controls,
m being the adjusted means. So m = m0 + T K m, where m0 comes from the plain regression of y and T
is the controls' `overlap`, and one small system gives m however many controls there are.
"""

from functools import cached_property

import numpy as np

from lib._inputs.arrays import Floats
from lib.inference.controls import Controls


class Smoothing:
    """`gain` takes the means that the plain regression leaves to Robinson's adjusted means."""

    def __init__(self, controls: Controls, spans: list[float], degree: int = 2) -> None:
        self.controls, self.bins, self.spans = controls, controls.bins, spans
        self.smoother = self.bins.smoother(spans, degree)
        self.gain = identity = np.eye(len(self.bins))
        if controls.controls:  # the tiny ridge leaves `inflation` to report a singular system
            self.gain = np.linalg.inv((1 + 1e-12) * identity - controls.overlap @ self.taken)

    @cached_property
    def taken(self) -> Floats:
        """K, the part of the bins' means that the curve takes out of the sum of squares."""
        identity, weight = np.eye(len(self.bins)), self.bins.weight
        rest = identity - self.smoother
        return np.asarray(identity - (rest.T * weight) @ rest / weight[:, None])

    @property
    def inflation(self) -> float:
        """The variance inflation factor: 1 if the curve and the controls have nothing in common."""
        return float(1 + abs(np.trace(self.gain) - len(self.bins)))

    def through_controls(self, weights: Floats) -> Floats:
        return weights @ self.gain if self.controls.controls else weights

    @cached_property
    def less_curve(self) -> Floats:
        """y less K m, whose regression on the controls gives their effects."""
        y = self.bins.rows.y
        means = self.gain @ self.bins.mean(y - self.controls.effect(y))
        taken: Floats = self.taken @ means
        return y - taken.take(self.bins.of_row)

    @cached_property
    def y(self) -> Floats:
        """y with every row moved to the same values of the controls."""
        y = self.bins.rows.y
        return y - self.controls.effect(self.less_curve) if self.controls.controls else y

    @cached_property
    def means(self) -> Floats:
        return self.bins.mean(self.y)

    @cached_property
    def residuals(self) -> Floats:
        return self.y - self.bins.to_rows(self.smoother @ self.means)

    @cached_property
    def kept(self) -> Floats:
        """The share of each row's variance that shows in its residual: the diagonal of R R'."""
        bins, leverage = self.bins, self.smoother.diagonal()
        kept = 1 - 2 * leverage[bins.of_row] * bins.share
        kept = (kept + (self.smoother**2 @ bins.variance)[bins.of_row]).clip(0)
        return np.asarray(kept * max(1 - self.controls.df / (kept.sum() + 1e-9), 1 / len(kept)))
