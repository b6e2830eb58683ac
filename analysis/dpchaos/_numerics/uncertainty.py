"""The uncertainty exponent of the boundaries in a map."""

import warnings
from collections.abc import Sequence

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from .._engine import InputError
from .._results import STATE, Array, ConfigSource, compute, config_of, has_trait, read_config
from .._trust import withheld
from .fates import are_alike, fates_of


def uncertainty_exponent(
    source: ConfigSource | xr.Dataset,
    epsilons: ArrayLike = (1e-6, 1e-5, 1e-4, 1e-3, 1e-2),
    *,
    pairs: int = 20_000,
    seed: int = 0,
    overrides: Sequence[str] = (),
) -> xr.Dataset:
    """How the share of uncertain starts falls with their error ε, as ε^α.

    `source` is the config or the result of a map of `flip` or `attractor`. For each ε, fresh pairs
    of starts are drawn ε apart in its window, and a pair is uncertain if the arm that flips first
    differs, or the attractor. Returns `exponent` (α) with `exponent_stderr`, the boundaries'
    `dimension`, and `uncertain_fraction` and `local_slope`.
    """
    config = read_config(
        config_of(source).yaml() if isinstance(source, xr.Dataset) else source, overrides
    )
    window = config.axes()
    with_basins = [
        about["origin"] for about in config.declarations().values() if has_trait(about, "basin")
    ]
    if not with_basins or not config.is_sweep() or set(window) - set(STATE):
        raise InputError(
            "the uncertainty exponent needs flips or attractors over a sweep of start keys, "
            "with no formulas"
        )
    low, high = np.array(list(window.values())).T
    sizes = np.unique(np.asarray(epsilons, dtype=float))
    least, most = 1e-14 * np.abs([low, high]).max(), (high - low).min() / 10
    if sizes.size < 3 or not least <= sizes[0] <= sizes[-1] <= most or pairs < 1:
        raise InputError(
            f"give some pairs, and at least three epsilons from {least:.2g} to {most:.2g}"
        )

    random = np.random.default_rng(seed)
    middles = random.uniform(low, high, (sizes.size, pairs, low.size))
    directions = random.normal(size=middles.shape)
    halves = directions * (sizes[:, None] / 2 / np.linalg.norm(directions, axis=-1))[..., None]
    starts = np.tile([config.numbers(0, {})[key] for key in STATE], (2, sizes.size, pairs, 1))
    starts[..., [STATE.index(key) for key in window]] = middles + halves, middles - halves
    measure = with_basins[0]
    own = [name for name, about in config.declarations().items() if about["origin"] == measure]
    ends = compute(config.only_for(own).with_starts(starts.tobytes()))
    fates = fates_of(ends, measure)
    values = np.array([each.values.reshape(starts.shape[:3]) for each in fates], float)
    lost = (ends.failed > 0) | withheld(ends, str(fates[0].name))
    sound = ~lost.values.reshape(starts.shape[:3]).any(axis=0)
    if (unknown := np.isnan(values).all(axis=0).mean()) > 0.001:
        warnings.warn(
            f"{unknown:.1%} of the starts have {fates[0].nan_means}, and count as one more basin; "
            "unless they are on a strange attractor, give a longer duration",
            stacklevel=2,
        )
    uncertain = ~are_alike(fates, values[:, 0], values[:, 1]) & sound
    return _fit(sizes, uncertain.sum(axis=1), sound.sum(axis=1), len(window))


def _fit(sizes: Array, uncertain: Array, pairs: Array, axes: int) -> xr.Dataset:
    """Weighted least squares on the logarithms. A poor fit widens the error."""
    used = (uncertain >= 10) & (uncertain < pairs)
    if used.sum() < 3:
        raise InputError(
            "fewer than three epsilons had ten uncertain pairs; use more pairs or larger epsilons"
        )
    fraction = uncertain / np.maximum(pairs, 1)
    x, y = np.log(sizes), np.log(np.where(used, fraction, np.nan))
    variance = (1 - fraction) / np.maximum(uncertain, 1)
    line, covariance = np.polyfit(x[used], y[used], 1, w=variance[used] ** -0.5, cov="unscaled")
    misfit = np.sum((y - np.polyval(line, x))[used] ** 2 / variance[used]) / (used.sum() - 2)
    return xr.Dataset(
        {
            "exponent": line[0],
            "exponent_stderr": np.sqrt(covariance[0, 0] * max(misfit, 1)),
            "dimension": axes - line[0],
            "uncertain_fraction": ("epsilon", fraction),
            "uncertain_fraction_stderr": ("epsilon", fraction * np.sqrt(variance)),
            "local_slope": ("between", np.diff(y) / np.diff(x)),
            "local_slope_stderr": ("between", np.sqrt(variance[1:] + variance[:-1]) / np.diff(x)),
        },
        {"epsilon": sizes, "between": np.sqrt(sizes[1:] * sizes[:-1])},
    )
