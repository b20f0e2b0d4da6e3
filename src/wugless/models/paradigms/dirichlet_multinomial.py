"""The Dirichlet-multinomial likelihood of paradigms whose counts may be ranges, with its gradient.

With A = Σα, P(x | N) = G(N) · Π g_k(x_k), where G(N) = N!·Γ(A)/Γ(N + A) and
g_k(x) = Γ(x + α_k)/(x!·Γ(α_k)). Four things change that for real lists:

- A ranged count is summed out. Then N is open, and the sum is Σ_s c(s)·G(M + s)·p(M + s), where M
  adds the lower ends, c convolves the ranged cells' g, and p is the distribution of totals.
- A cell shared with a homograph is left out: the other cells, given their own total, are
  Dirichlet-multinomial with the same α. Its upper end is no ordinary censoring point, since it
  grows with the true count.
- Syncretic cells are seen only as their sum, which is one cell whose α is the sum of theirs
  (the aggregation property of the Dirichlet distribution).
- A lexeme wholly under the floor is never seen, so each probability is divided by 1 − P(that).

Each distinct factor is computed once, however many lexemes have it.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from wugless.data.counts.counts import Counts
from wugless.data.counts.totals import Totals
from wugless.fastmath import kernel, lgamma_digamma
from wugless.numerics import Bools, Floats, Ints

WIDEST_RANGE = 100  # a wider one says little and costs much: it is left out, like a shared cell


class Factors(NamedTuple):
    """The distinct factors, one to a row. `alpha` indexes the α of the syncretic sets, followed
    by the flattened class × cell α.
    """

    pools: Ints  # a syncretic set, and the place of one of its cells in the flattened α
    cells: Ints  # alpha, lower end, how many lexemes have it
    products: Ints  # convolutions: the one it extends, alpha, lower end, range's width, start, end
    sets: Ints  # class, then 1 for each cell that is not left out
    sums: Ints  # set, M, product, where its steps start
    steps: Floats  # N·p(N)/p(N − 1) for N = M + 1, M + 2, …, after ln(M!·p(M))
    lexemes: Ints  # a column each: its sum, the sum for being unseen (or −1), its cells' factors
    constant: Floats  # by lexeme


def included(counts: Counts) -> Bools:
    """The cells that enter the likelihood, alone or in their syncretic set."""
    width = counts.syncretism.spread(counts.pooled_upper - counts.pooled_lower)
    return ~counts.shared & (width < max(WIDEST_RANGE, counts.floor))


def informative(counts: Counts) -> Bools:
    """The lexemes that enter it: those with two such cells or sets, one of them listed."""
    units = included(counts) & counts.syncretism.leads
    listed = counts.pooled_upper >= counts.floor
    return (units.sum(axis=1) > 1) & (units & listed).any(axis=1)


def factors(counts: Counts, classes: Ints, totals: Totals | None) -> Factors:
    """Index a table of informative lexemes. Without `totals`, all counts must be exact."""
    n, size = counts.count.shape
    kept = included(counts)
    lower = counts.pooled_lower * kept
    width = counts.pooled_upper * kept - lower
    constant = -gammaln(lower + 1).sum(axis=1)
    pools, alpha = _pools(counts, classes, kept)
    cells, cell_of = _distinct(alpha.ravel(), lower.ravel())
    cells = np.column_stack([cells, np.bincount(cell_of)])
    first = np.where(kept, counts.syncretism.first, -1)
    _, example, set_of = np.unique(
        np.column_stack([classes, first]), axis=0, return_index=True, return_inverse=True
    )
    sets = np.column_stack([classes, kept]).astype(np.int64)[example]
    unseen = np.full(n, -1)
    if counts.floor > 1:  # one more lexeme for each set, with every cell under the floor
        unseen = n + set_of
        set_of = np.append(set_of, np.arange(len(sets)))
        alpha = np.vstack([alpha, alpha[example]])
        lower = np.vstack([lower, 0 * lower[example]])
        units = kept[example] & counts.syncretism.leads[example]
        width = np.vstack([width, (counts.floor - 1) * units])
    products, product_of = _products(alpha, lower, width)
    sums, sum_of = _distinct(set_of, lower.sum(axis=1), product_of)
    lengths = products[sums[:, 2], 5] - products[sums[:, 2], 4]
    starts = np.cumsum(lengths) - lengths
    total = np.repeat(sums[:, 1] - starts, lengths) + np.arange(lengths.sum())
    log_p = np.zeros(len(total)) if totals is None else totals.log_probability(total)
    steps = total * np.exp(np.diff(log_p, prepend=0))
    steps[starts] = gammaln(sums[:, 1] + 1) + log_p[starts]
    lexemes = [sum_of[:n], np.where(unseen < 0, -1, sum_of[unseen]), *cell_of.reshape(n, size).T]
    sums = np.column_stack([sums, starts])
    return Factors(pools, cells, products, sets, sums, steps, np.array(lexemes), constant)


def _pools(counts: Counts, classes: Ints, kept: Bools) -> tuple[Ints, Ints]:
    """The distinct syncretic sets of each class, and each lexeme's and cell's index of α."""
    size = len(counts.cells)
    lexeme, cell = np.nonzero(counts.syncretic & counts.syncretism.leads & kept)
    members = counts.syncretism.first[lexeme] == cell[:, None]
    distinct, pool_of = _distinct(classes[lexeme], *members.T)
    pool, member = np.nonzero(distinct[:, 1:])
    alpha = len(distinct) + classes[:, None] * size + np.arange(size)
    alpha[lexeme, cell] = pool_of
    return np.column_stack([pool, distinct[pool, 0] * size + member]), alpha


def _distinct(*columns: np.ndarray) -> tuple[Ints, Ints]:
    return np.unique(np.column_stack(columns).astype(np.int64), axis=0, return_inverse=True)


def _products(alpha: Ints, lower: Ints, width: Ints) -> tuple[Ints, Ints]:
    """A tree in which each convolution extends its parent by one ranged cell. Row 0 is c = 1."""
    tree = np.zeros((1, 4), np.int64)
    length = np.ones(1, np.int64)
    at = np.zeros(len(alpha), np.int64)
    for k in range(alpha.shape[1]):
        ranged = width[:, k] > 0
        new, index = _distinct(at[ranged], alpha[ranged, k], lower[ranged, k], width[ranged, k])
        at[ranged] = len(tree) + index
        tree = np.vstack([tree, new])
        length = np.append(length, length[new[:, 0]] + new[:, 3])
    end = np.cumsum(length)
    return np.column_stack([tree, end - length, end]), at


@kernel
def log_probability(
    alpha: Floats,
    weight: Floats,
    pools: Ints,
    cells: Ints,
    products: Ints,
    sets: Ints,
    sums: Ints,
    steps: Floats,
    lexemes: Ints,
    constant: Floats,
) -> tuple[Floats, Floats]:
    """Each lexeme's ln P, and the gradient of Σ weight·ln P in the flattened α."""
    size = sets.shape[1] - 1
    strength = np.zeros(len(sets))
    for j in range(len(sets)):
        for k in range(size):
            strength[j] += sets[j, 1 + k] * alpha[sets[j, 0] * size + k]
    n_pools = pools[-1, 0] + 1 if len(pools) else 0
    extended = np.concatenate((np.zeros(n_pools), alpha))
    for j in range(len(pools)):
        extended[pools[j, 0]] += alpha[pools[j, 1]]
    cell_value, cell_slope = _log_rising(extended, cells)
    sum_value, sum_slope = _log_rising(strength, sums)
    c = _convolve(extended, products)

    ratio = np.empty(len(steps))  # G(M + s)·p(M + s), relative to its first term and to the sum
    for j in range(len(sums)):
        first = products[sums[j, 2], 4]
        at = sums[j, 3]
        base = sums[j, 1] + strength[sums[j, 0]] - 1
        term = 1.0
        total = 1.0
        harmonic = 0.0
        slope = 0.0
        for s in range(1, products[sums[j, 2], 5] - first):
            inverse = 1 / (base + s)
            term *= steps[at + s] * inverse
            harmonic += inverse
            total += term * c[first + s]
            slope += term * c[first + s] * harmonic
            ratio[at + s] = term
        ratio[at] = 1 / total
        sum_value[j] = steps[at] - sum_value[j] + (math.log(total) if total != 1 else 0.0)
        sum_slope[j] = -sum_slope[j] - slope / total

    value = constant.copy()
    cell_weight = cells[:, 2].astype(np.float64)
    sum_weight = np.zeros(len(sums))
    seen = np.zeros(len(sums))
    odds = np.full(len(sums), -1.0)
    for k in range(size):
        factor = lexemes[2 + k]
        for i in range(len(value)):
            value[i] += cell_value[np.uint64(factor[i])]  # unsigned: no test for a negative index
    for i in range(len(value)):
        own = np.uint64(lexemes[0, i])
        unseen = lexemes[1, i]
        value[i] += sum_value[own]
        sum_weight[own] += weight[i]
        if weight[i] != 1:
            for k in range(size):
                cell_weight[lexemes[2 + k, i]] += weight[i] - 1
        if unseen >= 0:
            if odds[unseen] < 0:
                seen[unseen] = math.log(-math.expm1(sum_value[unseen]))
                odds[unseen] = math.exp(sum_value[unseen] - seen[unseen])
            value[i] -= seen[unseen]
            sum_weight[unseen] += weight[i] * odds[unseen]

    slopes = np.zeros(len(extended))
    set_slope = np.zeros(len(sets))
    c_slope = np.zeros(len(c))
    for j in range(len(cells)):
        slopes[cells[j, 0]] += cell_weight[j] * cell_slope[j]
    for j in range(len(sums)):
        set_slope[sums[j, 0]] += sum_weight[j] * sum_slope[j]
        first = products[sums[j, 2], 4]
        at = sums[j, 3]
        for s in range(1, products[sums[j, 2], 5] - first):
            c_slope[first + s] += sum_weight[j] * ratio[at] * ratio[at + s]
    _unconvolve(extended, products, c, c_slope, slopes)
    gradient = slopes[n_pools:].copy()
    for j in range(len(pools)):
        gradient[pools[j, 1]] += slopes[pools[j, 0]]
    for j in range(len(sets)):
        for k in range(size):
            gradient[sets[j, 0] * size + k] += sets[j, 1 + k] * set_slope[j]
    return value, gradient


@kernel
def reweighted(gradient: Floats, alpha: Floats, weight: Floats, *index: np.ndarray) -> Floats:
    """The gradient under `weight`, given the one under weights of 1, which it nearly always is."""
    if (weight == 1).all():
        return gradient.copy()
    return log_probability(alpha, weight.copy(), *index)[1]


@kernel
def _log_rising(a: Floats, pairs: Ints) -> tuple[Floats, Floats]:
    """ln Γ(a + x) − ln Γ(a) and its slope in a, for (index of a, x) in sorted rows."""
    value = np.empty(len(pairs))
    slope = np.empty(len(pairs))
    base = base_slope = 0.0
    for j in range(len(pairs)):
        if j == 0 or pairs[j, 0] != pairs[j - 1, 0]:
            base, base_slope = lgamma_digamma(a[pairs[j, 0]])
        elif pairs[j, 1] == pairs[j - 1, 1]:
            value[j] = value[j - 1]
            slope[j] = slope[j - 1]
            continue
        lgamma, digamma = lgamma_digamma(a[pairs[j, 0]] + pairs[j, 1])
        value[j] = lgamma - base
        slope[j] = digamma - base_slope
    return value, slope


@kernel
def _convolve(alpha: Floats, products: Ints) -> Floats:
    """Every product's coefficients c(s), with each g taken relative to its lower end."""
    c = np.zeros(products[-1, 5])
    c[0] = 1
    for j in range(1, len(products)):
        parent = c[products[products[j, 0], 4] : products[products[j, 0], 5]]
        a = alpha[products[j, 1]]
        lower = products[j, 2]
        g = 1.0
        for x in range(products[j, 3] + 1):
            target = c[products[j, 4] + x :]
            for s in range(len(parent)):
                target[s] += g * parent[s]
            g *= (lower + x + a) / (lower + x + 1)
    return c


@kernel
def _unconvolve(
    alpha: Floats, products: Ints, c: Floats, c_slope: Floats, gradient: Floats
) -> None:
    """Carry the slopes in c back through the tree, into the gradient in α."""
    for j in range(len(products) - 1, 0, -1):
        first = products[products[j, 0], 4]
        end = products[products[j, 0], 5]
        parent = c[first:end]
        parent_slope = c_slope[first:end]
        a = alpha[products[j, 1]]
        lower = products[j, 2]
        g = 1.0
        harmonic = 0.0
        for x in range(products[j, 3] + 1):
            source = c_slope[products[j, 4] + x :]
            total = 0.0
            for s in range(len(parent)):
                total += source[s] * parent[s]
                parent_slope[s] += g * source[s]
            gradient[products[j, 1]] += total * g * harmonic
            harmonic += 1 / (lower + x + a)
            g *= (lower + x + a) / (lower + x + 1)
