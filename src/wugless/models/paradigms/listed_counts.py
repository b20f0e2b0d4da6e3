"""The distribution of a lexeme's counts, as far as a frequency list shows them."""

from dataclasses import replace

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor.random.op import RandomVariable

from wugless.data.counts.counts import Counts
from wugless.data.counts.replicates import with_counts
from wugless.data.counts.syncretism import Syncretism
from wugless.data.counts.totals import Totals, fit_totals
from wugless.learners.paradigms.learner import draw_paradigms
from wugless.models.core.ops import Distribution, Indexing, Kernel, Tensor, whole_numbers
from wugless.models.paradigms import dirichlet_multinomial
from wugless.models.paradigms.conjugate import Conjugate
from wugless.models.paradigms.dirichlet_multinomial import Factors, factors, included
from wugless.numerics import Floats, Ints

_ATTEMPTS = 100  # at drawing a lexeme that has a form over the floor


def seen(counts: Counts) -> Ints:
    """The counts that the likelihood explains, with each syncretic sum in its set's first cell."""
    return counts.syncretism.pooled(counts.count) * included(counts)


def listing(fitted: Counts, whole: Counts) -> list[Tensor]:
    """Add what `ListedCounts` must know of the `fitted` lexemes of a `whole` table to the model."""
    sets = fitted.syncretism
    parts = [
        fitted.lower,
        fitted.count,
        fitted.upper,
        fitted.shared,
        sets.first,
        sets.lower,
        sets.upper,
    ]
    ranged = (whole.pooled_lower < whole.pooled_upper) & included(whole)
    return [
        whole_numbers("ranges", np.stack(parts, axis=1)),
        whole_numbers("floor", np.array(whole.floor)),
        pm.Data("totals", np.array(fit_totals(whole))),
        whole_numbers("totals_are_open", np.array(whole.floor > 1 or ranged.any())),
    ]


def _table(ranges: Ints, floor: Ints) -> Counts:
    """The table from which `listing` made these arrays."""
    lower, count, upper, shared, *sets = np.ascontiguousarray(ranges.swapaxes(0, 1))
    exact = Counts.exact(count, cells=[f"cell{k}" for k in range(count.shape[1])])
    return replace(
        exact,
        lower=lower,
        upper=upper,
        shared=shared > 0,
        floor=floor.item(),
        syncretism=Syncretism(*sets),
    )


def _factors(
    value: Ints, classes: Ints, ranges: Ints, floor: Ints, totals: Floats, is_open: Ints
) -> Factors:
    counts = _table(ranges, floor)
    changed = (value != seen(counts)).any(axis=1, keepdims=True) & included(counts)
    if changed.any():  # other counts have been observed, as by `pm.observe`
        counts = with_counts(counts, changed, value[changed])
    return factors(counts, classes.astype(np.int64), Totals(*totals[0]) if is_open else None)


_FACTORS = Indexing(_factors, (*[pt.lmatrix] * 5, pt.dvector, pt.lmatrix, pt.dvector))


class _Reweighted(Kernel):
    function = dirichlet_multinomial.reweighted
    like = (0,)


class _LogProbability(Kernel):
    """Called with weights of 1, so that its second output is the gradient of a plain sum."""

    function = dirichlet_multinomial.log_probability
    like = (1, 0)

    def slopes(self, inputs: Tensor, outputs: Tensor, cotangents: Tensor) -> list[Tensor]:
        return _Reweighted()(outputs[1], inputs[0], cotangents[0], *inputs[2:])


class _ListedCountsRV(RandomVariable):
    name = "listed_counts"
    signature = "(c,k),(),(r,k),(),(t),()->(k)"
    dtype = "int64"

    def rng_fn(self, rng: np.random.Generator, alpha: Floats, *arguments: Tensor) -> Ints:
        """Each lexeme keeps its total, which is drawn first where ranges leave it open."""
        classes, ranges, floor, totals, _, size = arguments
        first = (0,) * (classes.ndim - 1)  # only α differs between draws
        counts = _table(ranges[first], floor[first])
        alphas = alpha.reshape(-1, *alpha.shape[-2:])
        posterior = Conjugate(
            counts, alphas, classes[first].astype(np.int64), Totals(*totals[first][0])
        )
        drawn = [
            _replicate(counts, count, by_class[posterior.classes], rng)
            for count, by_class in zip(posterior.completed(rng), alphas, strict=True)
        ]
        return np.reshape(drawn, (*size, -1))


class ListedCounts(Distribution):
    """Lexeme × cell: Dirichlet-multinomial, with the α of each lexeme's class.

    `dirichlet_multinomial` says what ranges, homographs, syncretism and the floor make of that.
    """

    rv_op = _ListedCountsRV()

    @staticmethod
    def logp(value: Tensor, alpha: Tensor, classes: Tensor, *listed: Tensor) -> Tensor:
        weights = pt.ones(classes.shape)
        return _LogProbability()(alpha.ravel(), weights, *_FACTORS(value, classes, *listed))[0]


def _replicate(counts: Counts, count: Ints, alpha: Floats, rng: np.random.Generator) -> Ints:
    """New counts, as in `seen`, with the totals of `count`, given that one is listed."""
    cells = included(counts)
    total = (count * cells).sum(axis=1)
    alpha = counts.syncretism.pooled(alpha * cells)
    new = np.empty_like(count)
    pending = np.arange(len(count))
    for _ in range(_ATTEMPTS):
        new[pending] = rng.multinomial(total[pending], draw_paradigms(alpha[pending], rng))
        pending = pending[new[pending].max(axis=1) < counts.floor]
        if not len(pending):
            break
    return new
