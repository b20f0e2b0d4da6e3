"""Least bulk ESS per CPU second of sampling, against the same models written plainly in PyMC.

Both sides get the same priors, data, sampler, and settings, but for the mass matrix of gaps.
"""

import time

import numpy as np
import pymc as pm
from scipy.special import expit

import wugless as wl
from wugless.inference import nuts
from wugless.inference.diagnostics import diagnose
from wugless.inference.posterior import posterior_of
from wugless.inference.whitening import whitened
from wugless.models.gaps.attributes import attribute_predictors
from wugless.models.gaps.predictors import LOG_TOTAL, predictors, spread_predictors

SETTINGS = nuts.Settings(draws=500, tune=300, chains=2, target_accept=0.9)


def speed(model, correlated=()):
    posterior = posterior_of(model)
    posterior.density(posterior.start)  # compiles it
    start = time.process_time()
    trace = nuts.sample(whitened(posterior, correlated), SETTINGS, seed=1, jobs=1)
    seconds = time.process_time() - start
    trace["posterior"] = trace["posterior"].to_dataset().drop_vars("epsilon", errors="ignore")
    return diagnose(trace).table["ess_bulk"].min() / seconds


def plain_paradigms(counts, pooled):
    labels, classes = np.unique(counts.attribute("stem_final"), return_inverse=True)
    with pm.Model() as model:
        logit = pm.ZeroSumNormal("logit", 2, shape=6)
        if pooled:
            z = pm.ZeroSumNormal("class_z", shape=(len(labels), 6))
            logit = logit + pm.HalfNormal("class_sd", 0.5) * z
        h0 = pm.Deterministic("h0", pm.math.softmax(logit, axis=-1))
        alpha = pm.LogNormal("concentration", 2.5, 1.5) * (h0[classes] if pooled else h0)
        pm.DirichletMultinomial("counts", counts.total, alpha, observed=counts.count)
    return model


def plain_gaps(counts):
    spec = wl.models.Gaps().resolved(counts)
    rows = spec.informative(counts)
    x = predictors(counts, 0).join(attribute_predictors(counts, counts, spec.attributes))[rows]
    labels, group = np.unique(counts.attribute("stem_final")[rows], return_inverse=True)
    offset, y = x[LOG_TOTAL].to_numpy(), counts.count[rows, 0]
    x = x - np.average(x, axis=0, weights=expit(offset - np.log(10)))
    z = x[spread_predictors(list(x))]
    listed, unlisted = np.flatnonzero(y > 0), np.flatnonzero(y == 0)
    with pm.Model() as model:
        eta = offset + spec.prior("use") + x.values @ spec.prior("use_slope", shape=x.shape[1])
        spread = spec.prior("spread") + z.values @ spec.prior("spread_slope", shape=z.shape[1])
        mean = pm.math.exp(eta + 2.5 * pm.math.sigmoid(spread) * pm.Normal("epsilon", shape=len(y)))
        effects = spec.prior("group_sd") * pm.Normal("group_z", shape=len(labels))
        rate = pm.math.sigmoid(spec.prior("gap_log_odds") + effects)[group]

        def mixture(at, logp):
            normal, gap = logp(mean[at]), logp(0.02 * mean[at])
            return pm.math.logaddexp(
                pm.math.log(1 - rate[at]) + normal, pm.math.log(rate[at]) + gap
            )

        pm.Potential("listed", mixture(listed, lambda m: pm.logp(pm.Poisson.dist(m), y[listed])))
        # P(0, 1 or 2 tokens), which is quicker than pm.logcdf.
        pm.Potential("unlisted", mixture(unlisted, lambda m: pm.math.log(1 + m + m * m / 2) - m))
    return model


rnc = wl.data.load("rnc-verbs")
heard = rnc.take(rnc.total > 0)
stems = {"stem_final": heard.attribute("stem_final")}
exact = wl.data.Counts.exact(heard.count, cells=rnc.cells, attributes=stems)
pairs = {
    "paradigms, one h0": (
        wl.models.Paradigms(analogy="random").build(exact),
        plain_paradigms(exact, False),
    ),
    "paradigms, h0 by class": (wl.models.Paradigms().build(exact), plain_paradigms(exact, True)),
    "gaps": (wl.models.Gaps().build(rnc), plain_gaps(rnc)),
}
for name, models in pairs.items():
    ours = speed(models[0], wl.models.Gaps.correlated)
    plain = speed(models[1])
    print(
        f"{name:24} {ours:8.1f} against {plain:7.1f} ESS/s: {ours / plain:5.1f} times", flush=True
    )
