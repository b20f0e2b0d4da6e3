"""What the sampler gets in place of the PyMC graph: the same posterior, in better coordinates."""

from collections.abc import Mapping

import numpy as np
import xarray as xr
from scipy import optimize, sparse

from wugless.models.core.priors import Prior
from wugless.models.regression.design import Group, Regressors
from wugless.models.regression.elimination import eliminate
from wugless.models.regression.log_density import Regression, log_density
from wugless.models.regression.log_prior import encoded
from wugless.models.regression.outcomes import Outcomes, log_likelihood
from wugless.models.regression.stages import plan
from wugless.numerics import Floats

_LEAST_ROUNDS, _MOST_ROUNDS = 3, 10
_STEP = 3.0  # the most that η moves in a round: Newton's method can overshoot on large counts
_DENSE = 0.2  # a column with more nonzeros than this is faster dense


class Density:
    """It finds its own coordinates: approximate the likelihood, climb to the mode, and repeat."""

    def __init__(
        self, design: Regressors, outcomes: Outcomes, priors: Mapping[str, Prior | str], lkj: float
    ) -> None:
        self.design, self.outcomes = design, outcomes
        self.groups = list(design.groups)
        self.starts = np.cumsum([len(design.fixed), *(group.size for group in self.groups)])
        self.sds = len(design.scalars) - len(design.fixed)
        self.mode = np.zeros(self.starts[-1] + sum(len(g.labels + g.pairs) for g in self.groups))
        matrix, eta = self._matrix(), outcomes.guess(len(design))
        self.regression = self._regression(matrix, priors, lkj)
        self.stages = plan(abs(matrix).T @ abs(matrix), self.regression.sizes.tolist())
        natural = np.zeros_like(self.mode)
        natural[self.starts[-1] :][: self.sds] = np.log(2)
        for done in range(1, _MOST_ROUNDS + 1):
            self._approximate(matrix, eta, natural)
            self.mode[: self.starts[-1]] = 0
            with np.errstate(all="ignore"):
                self.mode = optimize.minimize(
                    self._loss, self.mode, jac=True, method="L-BFGS-B", options={"maxiter": 25}
                ).x
            natural = self.expand(self.mode)
            step = matrix @ natural[: self.starts[-1]] + design.offset - eta
            eta = eta + step.clip(-_STEP, _STEP)
            if done >= _LEAST_ROUNDS and np.abs(step).max() < 1:
                break

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        natural = np.empty(len(theta))
        return log_density(theta, self.regression, self.outcomes, self.transport, natural)

    def start(self, seed: int) -> Floats:
        return self.mode + np.random.default_rng(seed).uniform(-0.7, 0.7, len(self.mode))

    def expand(self, theta: Floats) -> Floats:
        natural = np.empty(len(theta))
        log_density(theta, self.regression, self.outcomes, self.transport, natural)
        return natural

    def posterior(self, expanded: Floats) -> xr.Dataset:
        """The variables that `Multilevel.build` names, from chain × draw × `expand`."""
        design, lead = self.design, ("chain", "draw")
        coefficients = expanded[..., : self.starts[0]]
        parts = [self._parts(expanded, group) for group in design.groups]
        scalars = np.concatenate([coefficients, *(sd for _, sd, _ in parts)], axis=-1)
        variables = {"beta": ((*lead, "term"), coefficients @ design.fixed.back.T)}
        for prior, at in design.scalars.groupby("prior").indices.items():
            variables[prior] = ((*lead, f"{prior}_term"), scalars[..., at])
        if "pair" in design.coords:
            variables["partial"] = ((*lead, "pair"), np.concatenate([p[2] for p in parts], -1))
        for group, name, (effects, *_) in zip(design.groups, design.variables, parts, strict=True):
            dims = (*lead, f"{name}_level", f"{name}_term")
            variables[name] = (dims, effects @ group.columns.back.T)  # type: ignore[assignment]
        steps = {name: np.arange(n) for name, n in zip(lead, expanded.shape, strict=False)}
        return xr.Dataset(variables, {**steps, **design.coords})

    def _parts(self, natural: Floats, group: Group) -> tuple[Floats, Floats, Floats]:
        """A group's standardised effects, SDs and partial correlations."""
        k = self.groups.index(group)
        effects = natural[..., self.starts[k] : self.starts[k + 1]]
        sd = self.starts[-1] + sum(len(g.columns) for g in self.groups[:k])
        pair = self.starts[-1] + self.sds
        pair += sum(len(g.pairs) for g in self.groups[:k])
        return (
            effects.reshape(*natural.shape[:-1], len(group.levels), -1),
            natural[..., sd : sd + len(group.columns)],
            natural[..., pair : pair + len(group.pairs)],
        )

    def _regression(
        self, matrix: sparse.csr_array, priors: Mapping[str, Prior | str], lkj: float
    ) -> Regression:
        p, rows = self.starts[0], len(self.design)
        filled = np.bincount(matrix.indices, minlength=p)[:p] / rows
        dense = np.flatnonzero(filled >= min(_DENSE, filled.max()))
        rest = sparse.csr_array(matrix.multiply(~np.isin(np.arange(self.starts[-1]), dense)))
        rest.eliminate_zeros()
        names = self.design.scalars["prior"]
        return Regression(
            dense=np.ascontiguousarray(matrix[:, dense].toarray().T),
            dense_effects=dense.astype(np.uint32),
            starts=rest.indptr.astype(np.uint32),
            columns=rest.indices.astype(np.uint32),
            values=rest.data,
            offset=np.zeros(rows) + self.design.offset,
            sizes=np.array([(len(g.levels), len(g.columns)) for g in self.groups], int).reshape(
                -1, 2
            ),
            priors=np.array([encoded(Prior.parse(str(priors[name]))) for name in names], float),
            shapes=np.concatenate([[], *(group.shapes(lkj) for group in self.groups)]),
        )

    def _matrix(self) -> sparse.csr_array:
        """Row × effect, standardised."""
        fixed, rows = self.design.fixed, np.arange(len(self.design))
        matrix = sparse.csr_array(fixed.matrix @ fixed.back)
        matrix.resize(len(rows), self.starts[-1])
        for start, group in zip(self.starts, self.groups, strict=False):
            for k, values in enumerate((group.columns.matrix @ group.columns.back).T):
                at = start + group.index * len(group.columns) + k
                matrix += sparse.csr_array((values, (rows, at)), matrix.shape)
        return matrix

    def _approximate(self, matrix: sparse.csr_array, eta: Floats, natural: Floats) -> None:
        slope, weight = np.empty_like(eta), np.empty_like(eta)
        log_likelihood(eta, self.outcomes, slope, weight)
        location, scale = self.regression.priors[: self.starts[0], 2:].T
        padding = (0, self.starts[-1] - self.starts[0])
        information = matrix.T @ matrix.multiply(weight[:, None])
        information += sparse.diags_array(np.pad(scale**-2, padding))
        pull = matrix.T @ (weight * (eta - self.design.offset) + slope)
        pull += np.pad(location / scale**2, padding)
        precisions = []
        for group in self.groups:
            root = np.linalg.solve(group.columns.back, group.root(*self._parts(natural, group)[1:]))
            precisions.append(np.linalg.inv(root @ root.T))
        self.transport = eliminate(sparse.csr_array(information), pull, self.stages, precisions)

    def _loss(self, theta: Floats) -> tuple[float, Floats]:
        value, gradient = self(theta)
        return (-value, -gradient) if np.isfinite(value) else (1e300, np.zeros_like(theta))
