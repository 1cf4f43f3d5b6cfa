"""A reader's methods beside the book's three, on the responses of Part II."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from sklearn.base import clone

from ..checks import check_choice, check_count, check_number
from . import answers, exchange, liu_yu
from .experiment import Results, stacked
from .runner import simulate
from .scenario import Scenario
from .tables import joined, leave_replicates_out, summarise_array, summarise_stack

NAME = re.compile(r"[^\W\d_](?:[^\W_]|[ ,.()+=-]){0,39}")  # stays text in a page, plot or CSV file
DIMENSIONS = {"coef": "feature", "covered": "feature", "length": "feature", "rediscovery": "k"}


@dataclass(frozen=True, repr=False)
class Comparison:
    """The scores of each method on each response.

    Its tables are tidy, with standard errors over the replicates. A method has no rows for what
    it does not return.

    Attributes
    ----------
    scores : dict of xarray Datasets
        By design: "coef", "covered" and "length" for each "feature", and "rediscovery" for each
        "k"; all by "snr", "replicate" and "estimator".
    scenarios : dict
        By design: X as `design`, and the truth as `beta`.
    seed : int
    """

    scores: dict[str, xr.Dataset]
    scenarios: dict[str, Scenario]
    seed: int

    def mse(self) -> pd.DataFrame:
        """The squared error, summed over the coefficients."""
        return self._table("MSE", lambda s: ((s.coef - s.beta) ** 2).sum("feature", skipna=False))

    def error_parts(self) -> pd.DataFrame:
        """The "total" over the coefficients of each "part": raw squared bias, variance and MSE."""
        tables = {
            design: summarise_stack(leave_replicates_out(_error_parts, s.coef - s.beta), "total")
            for design, s in self.scores.items()
        }
        return _tidy(tables, "total")

    def coverage(self) -> pd.DataFrame:
        """The coverage of the large, the small and the zero coefficients."""
        return self._table("coverage", lambda s: s.covered.groupby("group").mean())

    def length(self) -> pd.DataFrame:
        """The mean length of the intervals, for the same groups."""
        return self._table("length", lambda s: s.length.groupby("group").mean())

    def rediscovery(self) -> pd.DataFrame:
        """How many of the k largest coefficients are among the first k ranked."""
        return self._table("ReDiscovery", lambda s: s.rediscovery)

    def summary(self) -> pd.DataFrame:
        """MSE, coverage of the non-zero coefficients, and ReDiscovery averaged over k."""
        measures = {
            "coverage": lambda s: s.covered.where(s.beta != 0).mean("feature"),
            "ReDiscovery": lambda s: s.rediscovery.mean("k"),
        }
        keys = ["design", "snr", "method"]
        tables = [self.mse(), *(self._table(*measure) for measure in measures.items())]
        wide = pd.concat([table.set_index(keys) for table in tables], axis=1)
        order = [
            (design, snr, method)
            for design, scores in self.scores.items()
            for snr in scores.indexes["snr"]
            for method in scores.indexes["estimator"]
        ]
        return wide.reindex(order).reset_index()

    def export(self, folder: str | Path) -> dict[Path, str]:
        """Write X, the truth and the responses as CSV files. Returns each, and what it holds."""
        files: dict[Path, str] = {}
        for design, scores in self.scores.items():
            files |= exchange.export(
                self.scenarios[design],
                Path(folder),
                snrs=list(scores.indexes["snr"]),
                replicates=scores.sizes["replicate"],
                seed=self.seed,
            )
        return files

    def __repr__(self) -> str:
        return self.summary().to_string(index=False, na_rep="", float_format="{:.3g}".format)

    def _table(self, value: str, measure: Callable[[xr.Dataset], xr.DataArray]) -> pd.DataFrame:
        tables = {name: summarise_array(measure(s), value) for name, s in self.scores.items()}
        return _tidy(tables, value)


def _tidy(by_design: dict[str, pd.DataFrame], value: str) -> pd.DataFrame:
    table = joined(by_design, ["design"]).rename(columns={"estimator": "method"})
    return table.dropna(subset=value).reset_index(drop=True)


def _error_parts(errors: xr.DataArray) -> xr.DataArray:
    squared_bias = errors.mean("replicate", skipna=False) ** 2
    mse = (errors**2).mean("replicate", skipna=False)
    parts = xr.Dataset({"raw bias²": squared_bias, "variance": mse - squared_bias, "MSE": mse})
    return parts.to_dataarray("part").sum("feature", skipna=False)


def compare(
    methods: Mapping[str, Any],
    *,
    designs: Sequence[str] = liu_yu.DESIGNS,
    snrs: Sequence[float] = (0.5, 2),
    replicates: int = 100,
    resamples: int = 500,
    seed: int = 0,
    recordings: str | None = None,
) -> Comparison:
    """Score methods beside the lasso, LassoOLS and the de-biased lasso, on the same responses.

    The defaults are the four settings that Liu and Yu plot, with their skewed errors. The runs are
    parallel and cached, as in `simulate`.

    Parameters
    ----------
    methods : dict
        By name, a function of (X, y). X is a read-only array with standardised columns. If the
        function has a parameter `rng`, it is given the replicate's random generator.

        It returns a dict with a number for each feature under some of "coef"; "lower" and "upper",
        the limits of a 95% interval; and "importance", which ranks the largest first, and is by
        default the size of "coef". An array of estimates, a fitted estimator with `coef_`, or what
        `bootstrap` returns will also do.

        In place of a function, give a scikit-learn regressor with `coef_`; or results that were
        computed elsewhere, as a DataFrame or the path of a CSV file, with those columns after
        "design", "snr", "replicate" and "feature". The last two count from 1.
    resamples : int
        For the bootstraps of the book's three methods.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> from lassobook.simulation import compare
    >>> def marginal(X, y):
    ...     return {"importance": abs(X.T @ y)}
    >>> small = {"designs": ["Housing"], "snrs": [2], "replicates": 2, "resamples": 20}
    >>> compare({"Marginal": marginal}, **small).summary()["method"].tolist()
    ['Lasso', 'LassoOLS', 'De-biased', 'Marginal']
    """
    _check_names(methods)
    _check_grid(designs, snrs)
    check_count(replicates, "replicates", 2)
    check_count(resamples, "resamples", 2)

    # The reader's methods run first, so that a mistake in one shows at once.
    theirs: dict[str, list[xr.Dataset]] = {design: [] for design in designs}
    plain = {design: liu_yu.scenario(design, recordings, scores=False) for design in designs}
    for name, method in methods.items():
        with _blaming(name):
            is_code = callable(method) or hasattr(method, "get_params")
            source = method if is_code else exchange.read(method)
            for design, scenario in plain.items():
                runs = [_run(source, scenario, float(snr), replicates, seed) for snr in snrs]
                theirs[design].append(_labelled(runs).expand_dims(estimator=[name]))

    scenarios = {design: liu_yu.scenario(design, recordings) for design in designs}
    study = liu_yu.study(scenarios, replicates, resamples, seed, snrs=snrs, errors=["skewed"])
    scores = {design: _together(study[design], theirs[design]) for design in designs}
    return Comparison(scores, scenarios, seed)


def _check_names(methods: Any) -> None:
    if not isinstance(methods, Mapping):
        raise TypeError('methods must be a dict, such as {"My method": function}.')
    for name in methods:
        if name in liu_yu.METHODS:
            raise ValueError(f"{name!r} is one of the book's methods; give yours another name.")
        if not (isinstance(name, str) and NAME.fullmatch(name)):
            raise ValueError(
                "A method's name starts with a letter, and has at most 40 letters, digits, spaces "
                f"and , . ( ) + = -; {name!r} does not."
            )


def _check_grid(designs: Sequence[str], snrs: Sequence[float]) -> None:
    for argument, values in (("designs", designs), ("snrs", snrs)):
        if np.ndim(values) != 1 or not 0 < len(set(values)) == len(values):
            raise ValueError(f"{argument} must be a list without repeats, not {values!r}.")
    for design in designs:
        check_choice(design, "Each of designs", liu_yu.DESIGNS)
    for snr in snrs:
        check_number(snr, "Each of snrs")


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"Method {name!r}: {error}") from error
    except Exception as error:
        error.add_note(f"This happened in the method {name!r}.")
        raise


def _run(source: Any, scenario: Scenario, snr: float, replicates: int, seed: int) -> Results:
    if isinstance(source, pd.DataFrame):
        given = exchange.answers(source, scenario, snr, replicates)
        return stacked([answers.score(answer, scenario.beta) for answer in given])
    stream = liu_yu.label(scenario.name, snr)
    return simulate(_replicate, replicates, seed, stream, method=source, scenario=scenario, snr=snr)


def _replicate(rng: np.random.Generator, method: Any, scenario: Scenario, snr: float) -> Results:
    y = scenario.response(rng, snr)
    X = scenario.design.values
    if not callable(method):
        return answers.score(clone(method).fit(X, y), scenario.beta)
    options = {"rng": rng} if "rng" in inspect.signature(method).parameters else {}
    return answers.score(method(X, y, **options), scenario.beta)


def _labelled(runs: list[Results]) -> xr.Dataset:
    """One method's scores, from its run at each SNR."""
    return xr.Dataset(
        {
            name: (("snr", "replicate", DIMENSIONS[name]), [run[name] for run in runs])
            for name in runs[0]
        }
    )


def _together(study: xr.Dataset, theirs: list[xr.Dataset]) -> xr.Dataset:
    """All the methods. What one does not return is NaN."""
    ours = study.sel(errors="skewed", ranking="99%", drop=True)[list(DIMENSIONS)]
    blank = xr.full_like(ours.isel(estimator=0, drop=True), np.nan, float)
    filled = [blank.expand_dims(estimator=one["estimator"]).assign(one.data_vars) for one in theirs]
    scores = xr.concat([ours, *filled], "estimator", coords="minimal", compat="override")
    return scores.transpose("snr", "replicate", "estimator", ...)
