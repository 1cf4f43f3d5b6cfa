"""Tidy tables of means over replicates. The column "NAME s.e." is the standard error of NAME."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
lazy from xarray import DataArray

from .metrics import jackknife, leave_out, resampled

ERROR_SUFFIX = " s.e."


def summarise(table: pd.DataFrame, value: str | Sequence[str], by: Sequence[str]) -> pd.DataFrame:
    """The mean of the column `value`, or of several, for each combination of the columns `by`.

    The combinations keep their order. Rows of one "replicate" are dependent, so they are averaged
    first.
    """
    names = [value] if isinstance(value, str) else list(value)
    rows = table.astype(dict.fromkeys(names, float))
    replicates = rows.groupby([*by, "replicate"], sort=False)[names].mean()
    groups = replicates.groupby(list(by), sort=False)
    columns = {}
    for name in names:
        columns[name] = groups[name].mean()
        columns[name + ERROR_SUFFIX] = groups[name].sem()
    return pd.DataFrame(columns).reset_index()


def summarise_array(array: DataArray, value: str) -> pd.DataFrame:
    """The mean over the dimension "replicate", with a column for each other dimension."""
    array = array.astype(float)
    error = array.std("replicate", ddof=1) / np.sqrt(array.sizes["replicate"])
    return _with_errors(array.mean("replicate"), error, value)


def leave_replicates_out(
    statistic: Callable[[DataArray], DataArray], array: DataArray, smooth: bool = True
) -> DataArray:
    """A labelled `metrics.leave_out`: a stack along the first dimension, "left_out".

    If the statistic is not `smooth`, the stack comes from `metrics.resampled`.
    """
    whole = statistic(array)
    make_stack = leave_out if smooth else resampled
    stack = make_stack(
        lambda kept: statistic(array.isel(replicate=kept)).to_numpy(),
        np.arange(array.sizes["replicate"]),
    )
    return whole.expand_dims(left_out=len(stack)).copy(data=stack)


def summarise_stack(stack: DataArray, value: str) -> pd.DataFrame:
    """The estimates in a stack from `leave_replicates_out`, with their jackknife errors."""
    stack = stack.transpose("left_out", ...)
    estimate, error = jackknife(stack.to_numpy())
    return _with_errors(stack[0].copy(data=estimate), stack[0].copy(data=error), value)


def joined(tables: Mapping[Any, pd.DataFrame], names: Sequence[str]) -> pd.DataFrame:
    """One table from several, with the parts of their keys in first columns of these `names`."""
    return pd.concat(tables, names=names).reset_index(list(names)).reset_index(drop=True)


def tidy(array: DataArray, value: str) -> pd.DataFrame:
    """A column for each dimension of the array, and one for its `value`."""
    return array.reset_coords(drop=True).to_dataframe(value).reset_index()


def _with_errors(estimate: DataArray, error: DataArray, value: str) -> pd.DataFrame:
    return tidy(estimate, value).assign(**{value + ERROR_SUFFIX: error.to_numpy().ravel()})
