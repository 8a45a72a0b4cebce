"""Local fits at a block of nearby targets, for the price of one pass over the rows.

On each side of a target the kernel is a polynomial in x. So every sum in the normal equations is
a combination of sums of powers of x, and those are differences of running sums. Powers lose digits
where x is clustered or skewed. Each fit checks for that, and the remedy is to cut the rows into
pieces, each with its own origin.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lib._fast.running_sums import RunningSums
from lib._fast.totals import CELLS, Totals, chunks
from lib._inputs.arrays import Floats, Integers
from lib._progress import progress
from lib.kernels import Kernel

SMALLEST_PIVOT = 1e-7  # as a share of the sums that cancel in it; nine digits are then left
MOST_PIECES = 32
WIDTH = 0.5
FITS = 8
SHORT = 32  # a window of fewer levels is quicker to fit directly


class Power(NamedTuple):
    """The kernel ``(1 - u**inner)**outer``."""

    inner: int
    outer: int

    def weight(self, u: Floats) -> Floats:
        return _power(1 - _power(u, self.inner), self.outer)


def _power(base: Floats, exponent: int) -> Floats:
    result = base if exponent else np.ones_like(base)
    for _ in range(exponent - 1):  # many times quicker than **
        result = result * base
    return result


U = np.linspace(0, 1, 257)
POWERS = [Power(1, 0)] + [Power(inner, outer) for inner in (1, 2, 3) for outer in (1, 2, 3)]
SHAPES = np.array([power.weight(U) for power in POWERS])


def as_polynomial(kernel: Kernel) -> Power | None:
    """The polynomial that the kernel is, if it is one of those that running sums can serve."""
    gaps = np.abs(SHAPES - kernel(U.copy())).max(axis=1)
    return POWERS[gaps.argmin()] if gaps.min() < 1e-14 else None


class Windows(NamedTuple):
    """Ascending targets, and by sample and target the radius and the levels ``start:stop``."""

    x0: Floats
    radius: Floats
    start: Integers
    stop: Integers

    def cut(self, samples: slice, targets: slice) -> "Windows":
        return Windows(self.x0[targets], *(a[samples, targets] for a in self[1:]))  # type: ignore[arg-type]


def fit(totals: Totals, windows: Windows, kernel: Power, degree: int, out: Floats) -> None:
    """Write the fields of an `Estimate` to `out`, wherever this route pays and keeps its digits."""
    if totals.x.shape[1] <= SHORT:
        return
    saving = (windows.stop - windows.start - SHORT).sum(axis=0, dtype=float)  # 32 bits are too few
    if saving.clip(0).sum() < CELLS:
        return
    narrowest = windows.radius.min(axis=0)
    for block in progress(list(_blocks(windows.x0, narrowest)), "Fitting"):
        if saving[block].sum() > CELLS and narrowest[block].min() > 0:
            _fit_block(totals, windows.cut(slice(None), block), kernel, degree, out[..., block])


def _blocks(x0: Floats, radius: Floats) -> Iterator[slice]:
    """Runs of targets so close together that powers about one origin serve them all."""
    start = 0
    while start < len(x0):
        stop = int(x0.searchsorted(x0[start] + WIDTH * radius[start], "right"))
        yield slice(start, stop)
        start = stop


def _fit_block(totals: Totals, block: Windows, kernel: Power, degree: int, out: Floats) -> None:
    cuts = [int(block.start.min()), int(block.stop.max())]
    for samples in chunks(len(block.radius), FITS * len(block.x0)):
        pieces = [Piece(totals.cut(samples), *ends, kernel, degree) for ends in pairwise(cuts)]
        for targets in chunks(len(block.x0), FITS):
            windows = block.cut(samples, targets)
            while True:
                results, culprit = _solve(pieces, windows, degree)
                out[:, samples, targets] = results
                if culprit is None:
                    break
                failed = np.isnan(results[0])
                left_over = (windows.stop - windows.start)[failed].sum(dtype=float)
                another_try = CELLS + 8 * failed.size + len(failed) * (cuts[-1] - cuts[0]) // 4
                if left_over < another_try or len(pieces) >= MOST_PIECES or not culprit.reach:
                    break
                inner = culprit.centre + culprit.reach * np.array([-0.5, 0, 0.5])
                finer = sorted({*cuts, *totals.x[0].searchsorted(inner).tolist()})
                if finer == cuts:
                    break
                cuts = finer
                pieces = [
                    Piece(totals.cut(samples), *ends, kernel, degree) for ends in pairwise(cuts)
                ]


class Piece:
    """A run of levels, measured as v: -1 at its first and 1 at its last."""

    def __init__(self, totals: Totals, first: int, last: int, kernel: Power, degree: int) -> None:
        self.first, self.last, self.kernel = first, last, kernel
        totals = totals.cut(slice(None), slice(first, last))
        self.x = totals.x[0]
        self.centre, self.reach = (self.x[0] + self.x[-1]) / 2, (self.x[-1] - self.x[0]) / 2
        self.weight = totals.weight.sum(axis=1, keepdims=True)
        v = (self.x - self.centre) / (self.reach or 1)
        # The noise is weighted by the kernel's square.
        columns = {1: np.array([totals.weight, totals.y])}
        if totals.noise is not None:
            columns[2] = totals.noise[None]
        self.sums = {
            times: [
                RunningSums(v, column, times * kernel.inner * kernel.outer + 2 * degree + 1)
                for _ in ("start", "target", "stop")
            ]
            for times, column in columns.items()
        }

    def moments(self, windows: Windows) -> tuple[Floats, Floats] | None:
        """The kernel-weighted sums of each power of v, and how large their terms can be."""
        start, stop = (a.clip(self.first, self.last) - self.first for a in windows[2:])
        if (start == stop).all():
            return None
        near = self.x[slice(*self.x.searchsorted(windows.x0[[0, -1]]))]
        middle = self.x.searchsorted(windows.x0[0]) + near.searchsorted(windows.x0)
        ends = start, middle.clip(start, stop), stop
        sums = {
            times: [cursor.up_to(end) for cursor, end in zip(cursors, ends, strict=True)]
            for times, cursors in self.sums.items()
        }
        inner, outer = self.kernel
        offset, slope = (self.centre - windows.x0) / windows.radius, self.reach / windows.radius
        # The coefficients of v in u**inner, to the right of the target.
        u_power = np.array(
            [
                comb(inner, k) * _power(offset, inner - k) * _power(slope, k)
                for k in range(inner + 1)
            ]
        )
        moments = size = np.zeros(())
        for side, sign in enumerate([(-1) ** inner, 1]):
            present = ends[side] < ends[side + 1]
            if not present.any():
                continue
            factor = u_power * (-sign * present)
            factor[0] += present
            parts = [
                _times(factor, running[side + 1] - running[side], times * outer)
                for times, running in sums.items()
            ]
            moments = moments + (parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1))
            size = np.maximum(size, _power(np.abs(factor).sum(axis=0), outer) * present)
        return moments, size * self.weight

    def basis(self, roots: list[float], scale: float) -> Floats:
        """The coefficients of v in 1, (x - a), (x - a)(x - b), for roots a and b."""
        basis = np.eye(len(roots) + 1)
        for k, root in enumerate(roots):
            basis[k + 1] = np.convolve(basis[k], [self.centre - root, self.reach])[:-1] / scale
        return basis


def _times(factor: Floats, sums: Floats, repeats: int) -> Floats:
    """From sums of ``w * v**k`` to sums of ``w * factor(v)**repeats * v**k``."""
    sums = np.broadcast_to(sums, (*sums.shape[:2], *factor.shape[1:]))
    for _ in range(repeats):
        sums = np.einsum("kcstj,jst->kcst", sliding_window_view(sums, len(factor), axis=0), factor)
    return sums


def _solve(pieces: list[Piece], windows: Windows, degree: int) -> tuple[Floats, Piece | None]:
    """The stacked estimate, NaN where it would lose digits, and the piece most to blame."""
    results = np.full((4, *windows.radius.shape), np.nan)
    found = {piece: part for piece in pieces if (part := piece.moments(windows))}
    if not found:
        return results, None
    # As in `uncorrelated_terms`, each root goes where the term before it weighs most.
    scale, roots = float(windows.radius.max()), []
    weight = {piece: moments[0, 0].sum() for piece, (moments, _) in found.items()}
    for _ in range(degree):
        roots.append(max(weight, key=weight.__getitem__).centre)
        for piece in weight:
            weight[piece] *= ((abs(piece.centre - roots[-1]) + piece.reach / 4) / scale) ** 2

    terms = degree + 1
    sums, rounding = np.zeros(()), []
    for piece, (moments, size) in found.items():
        basis = piece.basis(roots, scale)
        products = np.array([np.convolve(a, b) for a in basis for b in basis])
        sums = sums + products @ moments.reshape(len(moments), -1)
        rounding.append(np.abs(basis).sum(axis=1)[:, None, None] ** 2 * size)
    sums = sums.reshape(terms, terms, -1, *results.shape[1:])
    gram, y, noise = sums[:, :, 0], sums[0, :, 1], sums[:, :, 2] if len(sums[0, 0]) > 2 else None
    target = np.ones_like(y)
    for k, root in enumerate(roots):
        target[k + 1] = target[k] * ((windows.x0 - root) / scale)

    with np.errstate(all="ignore"):  # a pivot of zero fails the check below
        for i in range(terms):
            for j in range(i + 1, terms):  # regress term i out of term j
                slope = gram[i, j] / gram[i, i]
                gram[j, j:] -= slope * gram[i, j:]
                y[j] -= slope * y[i]
                target[j] -= slope * target[i]
                if noise is not None:
                    noise[j] -= slope * noise[i]
                    noise[:, j] -= slope * noise[:, i]
        pivots = gram[range(terms), range(terms)]
        shares = target / pivots
        results[0], results[1], results[3] = (shares * y).sum(0), (shares * target).sum(0), degree
        if noise is not None:
            results[2] = np.einsum("ist,ijst,jst->st", shares, noise, shares)
        total = np.sum(rounding, axis=0)
        lost = ~(pivots > SMALLEST_PIVOT * total)
        if not lost.any():
            return results, None
        results[0, lost.any(axis=0)] = np.nan
        blame = [np.nansum(part[lost] / total[lost]) for part in rounding]
    return results, list(found)[int(np.argmax(blame))]
