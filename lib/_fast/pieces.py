"""The sums that a local fit needs from one run of levels.

On each side of a target the kernel is a polynomial in x. So every such sum is a combination of
sums of powers of x, and those are differences of running sums.
"""

from typing import NamedTuple

import numpy as np

from lib._fast.polynomials import PolynomialKernel, expansion, powers
from lib._fast.running_sums import RunningSums
from lib._fast.totals import Totals, Windows
from lib._inputs.arrays import Floats, Integers


class Moments(NamedTuple):
    """Sums of ``kernel * column * v**power``, by power, sample and target."""

    weight: Floats
    y: Floats
    noise: Floats | None  # with the kernel squared
    size: Floats  # how large the terms were that cancelled: in the weight, then in any noise


class Piece:
    """The levels ``first:last``, measured as v: -1 at the first and 1 at the last."""

    def __init__(
        self,
        totals: Totals,
        first: int,
        last: int,
        kernel: PolynomialKernel,
        degree: int,
        x0: float,
    ) -> None:
        self.first, self.last, self.kernel, self.degree = first, last, kernel, degree
        totals = totals.cut(slice(None), slice(first, last))
        self.x, columns = totals.x[0], (totals.weight, totals.noise)
        self.bulk = np.array([a.sum(axis=1, keepdims=True) for a in columns if a is not None])
        self.centre, self.reach = (self.x[0] + self.x[-1]) / 2, (self.x[-1] - self.x[0]) / 2
        v, position = (self.x - self.centre) / (self.reach or 1), int(self.x.searchsorted(x0))

        def cursors(columns: Floats, kernel: PolynomialKernel) -> list[RunningSums]:
            count = kernel.inner * kernel.outer + 2 * degree + 1
            return [RunningSums(v, columns, count, position) for _ in ("start", "target", "stop")]

        self.sums = cursors(np.array([totals.weight, totals.y]), kernel)
        self.noise = None if totals.noise is None else cursors(totals.noise[None], kernel.squared())

    def moments(self, windows: Windows) -> Moments | None:
        """None if no window reaches into this piece."""
        start, stop = (
            np.minimum(np.maximum(end, self.first), self.last) - self.first
            for end in (windows.start, windows.stop)
        )
        if (start == stop).all():
            return None
        low, high = self.x.searchsorted(windows.x0[[0, -1]])
        middle = low + self.x[low:high].searchsorted(windows.x0)
        ends = [start, np.minimum(np.maximum(middle, start), stop), stop]
        terms, both = self.degree + 1, 2 * self.degree + 1
        (weight, y), size = self._weigh(self.sums, self.kernel, [both, terms], windows, ends)
        if not self.noise:
            return Moments(weight, y, None, size[None] * self.bulk)
        [noise], squared = self._weigh(self.noise, self.kernel.squared(), [both], windows, ends)
        return Moments(weight, y, noise, np.array([size, squared]) * self.bulk)

    def _weigh(
        self,
        cursors: list[RunningSums],
        kernel: PolynomialKernel,
        counts: list[int],
        windows: Windows,
        ends: list[Integers],
    ) -> tuple[list[Floats], Floats]:
        running = [cursor.up_to(end) for cursor, end in zip(cursors, ends, strict=True)]
        shape, length = windows.radius.shape, kernel.inner * kernel.outer + 1
        moments, size = [np.zeros((count, *shape)) for count in counts], np.zeros(shape)
        offset, slope = (self.centre - windows.x0) / windows.radius, self.reach / windows.radius
        stretch = powers(slope, length)
        for side, sign in enumerate([-1, 1]):
            present = ends[side] < ends[side + 1]
            if not present.any():
                continue
            # On this side u = sign * (offset + slope * v). Near the radius, the kernel keeps its
            # digits only when it is expanded about 1.
            about = int(sign * offset.mean() > 0.6)
            table, shift = expansion(kernel, about), sign * offset - about
            signed = table * sign ** np.arange(length)[:, None]
            coefficients = (signed @ powers(shift, length).reshape(length, -1)).reshape(
                stretch.shape
            )
            coefficients *= stretch
            if not present.all():
                coefficients *= present
            sums = running[side + 1] - running[side]
            for column, moment in enumerate(moments):
                for k in range(len(moment)):
                    moment[k] += np.einsum(
                        "jst,jst->st", coefficients, sums[k : k + length, column]
                    )
            # The largest in each sample serves for all its targets.
            largest = (np.abs(shift) + slope).max(axis=1, keepdims=True, initial=0, where=present)
            size = np.maximum(
                size, present * (largest ** np.arange(length) @ np.abs(table[0]))[:, None]
            )
        return moments, size

    def basis(self, roots: list[float], scale: float) -> Floats:
        """The coefficients of v in 1, (x - a), (x - a)(x - b), for roots a and b."""
        basis = np.eye(len(roots) + 1)
        for k, root in enumerate(roots):
            basis[k + 1] = np.convolve(basis[k], [self.centre - root, self.reach])[:-1] / scale
        return basis
