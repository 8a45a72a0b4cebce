"""Local fits at a block of nearby targets, for the price of one pass over the rows.

Sums of powers of x lose digits where x is clustered or skewed. Each fit checks for that, and the
remedy is to cut the rows into more pieces, each with its own origin.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from lib._fast.normal_equations import solve
from lib._fast.pieces import Moments, Piece
from lib._fast.polynomials import PolynomialKernel
from lib._fast.totals import CELLS, Totals, Windows, chunks
from lib._inputs.arrays import Floats
from lib._progress import progress

MOST_TRIES = 16
SHORT = 32  # a window of fewer levels is quicker to fit directly
WIDTH = 0.75  # of a block, in radii; a wider one loses more digits
FITS_AT_ONCE = 8192

# Once Linux's allocator has seen a large array freed, it keeps freed memory for the next one.
# Otherwise it returns each of our tables to the system, which doubles the time of a small fit.
np.empty(2**21)


@np.errstate()  # restores the buffer size afterwards
def fit(totals: Totals, windows: Windows, kernel: PolynomialKernel, degree: int) -> Floats:
    """The results of a `Shortcut`; NaN where this would not pay or keep its digits."""
    np.setbufsize(256)  # with the default, NumPy copies short rows before working on them
    results = np.full((4, *windows.radius.shape), np.nan)
    saving = windows.length.sum(axis=0) - SHORT * len(totals.y)
    if saving.clip(0).sum() > CELLS:
        narrowest = windows.radius.min(axis=0)
        for block in progress(list(_blocks(windows.x0, narrowest)), "Fitting"):
            if saving[block].sum() > CELLS and narrowest[block].min() > 0:
                part = windows.cut(slice(None), block)
                _fit_block(totals, part, kernel, degree, out=results[..., block])
    return results


def _blocks(x0: Floats, radius: Floats) -> Iterator[slice]:
    """Runs of targets so close together that powers about one origin serve them all."""
    start = 0
    while start < len(x0):
        stop = int(x0.searchsorted(x0[start] + WIDTH * radius[start], "right"))
        yield slice(start, stop)
        start = stop


def _fit_block(
    totals: Totals,
    block: Windows,
    kernel: PolynomialKernel,
    degree: int,
    out: Floats,
    cuts: frozenset[int] = frozenset(),
    tries: int = 0,
) -> None:
    first, last = int(block.start.min()), int(block.stop.max())
    ends = sorted({first, last, *(cut for cut in cuts if first < cut < last)})
    for samples in chunks(len(block.radius), len(block.x0), FITS_AT_ONCE):
        part = totals.cut(samples)
        pieces = [Piece(part, *pair, kernel, degree, block.x0[0]) for pair in pairwise(ends)]
        for targets in chunks(len(block.x0), 1, FITS_AT_ONCE):
            windows = block.cut(samples, targets)
            out[:, samples, targets], worst = _solve(pieces, windows, degree)
            if worst is None or tries == MOST_TRIES:
                continue
            direct_cost = windows.length[np.isnan(out[0, samples, targets])].sum()
            if direct_cost < CELLS + 8 * windows.radius.size + len(part.y) * (last - first) // 4:
                continue
            # Start again with each half of the targets, and with that piece cut into quarters.
            if 2 * worst.reach > block.x0[-1] - block.x0[0]:
                quarters = worst.centre + worst.reach * np.array([-0.5, 0, 0.5])
                cuts |= set(totals.x[0].searchsorted(quarters).tolist())
            middle = int(block.x0.searchsorted((block.x0[0] + block.x0[-1]) / 2))
            rest = slice(samples.start, None)
            for half in slice(middle), slice(middle, None):
                if len(block.x0[half]):
                    again = totals.cut(rest), block.cut(rest, half), kernel, degree
                    _fit_block(*again, out[:, rest, half], cuts, tries + 1)
            return


def _solve(pieces: list[Piece], windows: Windows, degree: int) -> tuple[Floats, Piece | None]:
    """The stacked estimate, and the piece that cost the most digits if too many were lost."""
    found = {piece: moments for piece in pieces if (moments := piece.moments(windows))}
    if not found:
        return np.full((4, *windows.radius.shape), np.nan), None
    scale = float(windows.radius.max())
    roots = _roots(found, degree, scale)
    target = np.ones((degree + 1, *windows.radius.shape))
    for k, root in enumerate(roots):
        target[k + 1] = target[k] * ((windows.x0 - root) / scale)

    bases = [piece.basis(roots, scale) for piece in found]
    products = [np.array([[np.convolve(a, b) for a in basis] for b in basis]) for basis in bases]
    weight, y, noise, size = zip(*found.values(), strict=True)
    bounds = [np.abs(basis).sum(axis=1, keepdims=True) ** 2 for basis in bases]
    total = _combine(bounds, [each[None] for each in size])
    noise_gram = None if noise[0] is None else _combine(products, noise)
    results, lost = solve(_combine(products, weight), _combine(bases, y), noise_gram, target, total)
    if not lost.any():
        return results, None
    lost_share = np.divide(lost[:, None], total, out=np.zeros_like(total), where=total > 0)
    losses = [
        (np.tensordot(b[:, 0], lost_share, 1) * s).sum() for b, s in zip(bounds, size, strict=True)
    ]
    return results, list(found)[int(np.argmax(losses))]


def _roots(found: dict[Piece, Moments], degree: int, scale: float) -> list[float]:
    """As in `uncorrelated_terms`, each root goes where the term before it weighs most."""
    weight, roots = {piece: moments.weight[0].sum() for piece, moments in found.items()}, []
    for _ in range(degree):
        roots.append(max(weight, key=weight.__getitem__).centre)
        for piece in weight:
            weight[piece] *= ((abs(piece.centre - roots[-1]) + piece.reach / 4) / scale) ** 2
    return roots


def _combine(coefficients: Sequence[Floats], moments: Sequence[Floats]) -> Floats:
    """Add up the pieces' sums of powers, each times its own coefficients."""
    stacked = np.concatenate(moments)
    return np.tensordot(np.concatenate(coefficients, axis=-1), stacked, axes=1)
