"""A jump at the real cutoff, beside jumps at cutoffs where nothing happens."""

from collections.abc import Iterable

import numpy as np

import lib
from lib._inputs.arrays import Floats
from lib.explorers.common import signed
from lib.explorers.core import Axis, Explorer, Panel, Slider, band, level, line, marker, points

CUTOFFS = range(-30, 31, 5)
REACH = 50  # the margins that are drawn, to each side of a tie
BIN_WIDTH = 2.5


def explore_cutoff(*, cutoffs: Iterable[float] = CUTOFFS) -> Explorer:
    """Move the cutoff in the Senate elections, and compare the real jump with placebo jumps.

    A false cutoff uses only the elections on its own side of zero, so that the real jump cannot
    leak into it. Every cutoff gets the span that is chosen at the real one.

    Parameters
    ----------
    cutoffs
        The margins on the slider, in points, between -50 and 50. It starts nearest to zero.

    Examples
    --------
    >>> lib.explore_cutoff(cutoffs=[-10, 0, 10]).values
    {'cutoff': 0}
    """
    slider = Slider.over("cutoff", "Cutoff", cutoffs, near=0, text=lambda c: signed(c, "g"))
    cutoffs = slider.values
    if outside := [cutoff for cutoff in cutoffs if abs(cutoff) >= REACH]:
        raise ValueError(f"cutoffs must lie between {-REACH} and {REACH}, got {outside[0]}")
    senate = lib.load_dataset("senate")
    margin, vote, state = senate["margin"], senate["next_vote"], senate["state"]
    span = lib.jump(margin, vote, 0, cluster=state).left.span
    jumps, sides = {}, {}
    for cutoff in cutoffs:
        low, high = (0 if cutoff > 0 else -np.inf), (0 if cutoff < 0 else np.inf)
        used = margin.between(low, high, inclusive="left")
        jumps[cutoff] = step = lib.jump(
            margin[used], vote[used], cutoff, span=span, cluster=state[used]
        )
        sides[cutoff] = [
            step.left.band(np.linspace(max(low, -REACH), cutoff, 30), extrapolate=True),
            step.right.band(np.linspace(cutoff, min(high, REACH), 30), extrapolate=True),
        ]

    def both(cutoff: float, part: str) -> Floats:
        return np.array([getattr(side, part) for side in sides[cutoff]])

    def interval(cutoff: float) -> list[float]:
        return [jumps[cutoff].lower, jumps[cutoff].upper]

    def headline(cutoff: float) -> str:
        size, lower, upper = (signed(v, ".1f") for v in [jumps[cutoff].estimate, *interval(cutoff)])
        return f"Jump: {size} points (95% interval {lower} to {upper})"

    def detail(cutoff: float) -> str:
        if cutoff == 0:
            return "This is the real cutoff: to its right the Democrat won the seat."
        return (
            f"The Democrat {'won' if cutoff > 0 else 'lost'} on both sides of this cutoff. Only "
            f"those elections are used: {jumps[cutoff].left.n} below it and "
            f"{jumps[cutoff].right.n} above."
        )

    means = senate[margin.abs() < REACH].groupby(margin // BIN_WIDTH).mean()
    curves = [
        marker(lambda cutoff: cutoff, colour="orange", dashed=True, label="Cutoff"),
        points(means["margin"], means["next_vote"], colour="data", size=6, label="Mean in a bin"),
        band(
            lambda cutoff: both(cutoff, "x"),
            lambda cutoff: both(cutoff, "lower"),
            lambda cutoff: both(cutoff, "upper"),
            label="95% band",
        ),
        line(
            lambda cutoff: both(cutoff, "x"),
            lambda cutoff: both(cutoff, "estimate"),
            label="Each side's curve",
        ),
    ]
    intervals = np.array([interval(cutoff) for cutoff in cutoffs])
    steps = [
        level(0, colour="truth", size=1),
        line(np.c_[cutoffs, cutoffs], intervals, colour="data", size=2),
        points(cutoffs, [step.estimate for step in jumps.values()], colour="data", size=6),
        line(lambda cutoff: [cutoff, cutoff], interval, colour="orange", size=3),
        points(
            lambda cutoff: cutoff, lambda cutoff: jumps[cutoff].estimate, colour="orange", size=9
        ),
    ]
    x_axis = Axis("Democrat's margin (points)", -REACH, REACH)
    step_axes = Axis.around("Cutoff", cutoffs), Axis.around("Jump (points)", intervals, [0])
    clear = " and ".join(f"margin {signed(c, 'g')}" for c in cutoffs if np.prod(interval(c)) > 0)
    return Explorer(
        "Real and false cutoffs",
        [slider],
        [
            Panel("The seat's next election", x_axis, Axis("Democratic vote (%)", 20, 80), curves),
            Panel("Jump and 95% interval", *step_axes, steps, "side", trail="cutoff"),
        ],
        headline=headline,
        detail=detail,
        finding=f"Two curves fitted apart never quite meet. Of these {len(cutoffs)} cutoffs, the "
        f"interval leaves out zero at {clear or 'none'}.",
    )
