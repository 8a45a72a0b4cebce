"""What a reader sees of every model: a label, and a way to fit it."""

from lib._inputs.arrays import Floats, Values
from lib._inputs.data import Data
from lib._inputs.samples import Samples
from lib.fit import Fit
from lib.smoother import Smoother


class Model(Smoother):
    """The base of every model in lib. A subclass needs only `smoother_weights`.

    Examples
    --------
    >>> class ThreeNearest(lib.Model):
    ...     def smoother_weights(self, x, x0, weights):
    ...         distance = np.abs(x - x0)
    ...         near = weights * (distance <= np.sort(distance)[2])
    ...         return near / near.sum()
    >>> fit = ThreeNearest().fit([1, 2, 4, 8, 16, 32], [3, 6, 9, 3, 0, 3])
    >>> fit.fitted
    array([6., 6., 6., 6., 4., 2.])
    >>> round(fit.df, 2)
    2.0
    """

    def fit(self, x: Values, y: Values, weights: Values = None) -> Fit:
        """Fit the model. x holds numbers, dates or durations; a row of weight 0 takes no part."""
        data = Data(x, y, weights)
        self.check(data, data.n)
        return Fit(self, data)

    def predict(self, at: Values) -> Floats:
        raise ValueError(f"fit the model first: {type(self).__name__}(...).fit(x, y).predict(at)")

    def check(self, data: Data, n: int) -> None:
        """Refuse n rows of these data, if the model cannot be fitted to them."""

    def curves(self, samples: Samples, x0: Floats) -> Floats:
        """Refit to each sample, and give its curve at x0, even beyond that sample's own range."""
        self.check(samples.data, int(samples.sizes.min()))
        return self.estimate(self.reweight(samples), x0).value
