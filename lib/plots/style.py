"""One look for every figure in the course."""

from pathlib import Path
from types import MappingProxyType

from lib._progress import in_notebook

# The four hues are from Okabe and Ito's palette for colour-blind readers.
COLOURS = MappingProxyType(
    {
        "data": "#7d8590",
        "truth": "#1f2328",
        "blue": "#0072b2",
        "orange": "#d55e00",
        "green": "#009e73",
        "purple": "#cc79a7",
    }
)
# Column of a study's summary: legend text and colour.
ERROR_PARTS = {
    "bias2": ("Bias²", "orange"),
    "variance": ("Variance", "blue"),
    "mse": ("MSE", "truth"),
}


def use_style() -> None:
    """Draw later matplotlib figures in the course's style, and sharply in a notebook.

    Lines take the colours blue, orange, green and purple of ``lib.COLOURS`` in turn.

    Examples
    --------
    >>> lib.use_style()
    >>> import matplotlib.pyplot as plt
    >>> plt.rcParams["axes.prop_cycle"].by_key()["color"][0] == lib.COLOURS["blue"]
    True
    """
    import matplotlib.style

    if in_notebook():
        from matplotlib_inline.backend_inline import set_matplotlib_formats

        set_matplotlib_formats("retina")  # type: ignore[no-untyped-call]
    matplotlib.style.use(Path(__file__).with_name("course.mplstyle"))
