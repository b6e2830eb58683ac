"""The uncertainty exponent of the boundaries in a map."""

import warnings
from collections.abc import Sequence

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from .._engine import Config, InputError
from .._results import STATE, Array, ConfigSource, compute, config_of, has_trait, read_config
from .._trust import withheld
from .fates import are_alike, fates_of

_MOST_LATE = 0.001  # The share of the starts that may settle after the duration.
_LEAST_CHANCE = 0.01  # That points on a straight line would stray so far.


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
    `dimension`, and `uncertain_fraction` and `local_slope`. α is NaN unless those slopes are level.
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
    config = config.only_for(own)
    ends = compute(config.with_starts(starts.tobytes()))
    fates = fates_of(ends, measure)
    values = np.array([each.values.reshape(starts.shape[:3]) for each in fates], float)
    lost = (ends.failed > 0) | withheld(ends, str(fates[0].name))
    sound = ~lost.values.reshape(starts.shape[:3]).any(axis=0)
    _check_settled(config, measure, starts, np.isnan(values).all(axis=0) & sound)
    uncertain = ~are_alike(fates, values[:, 0], values[:, 1]) & sound
    return _fit(sizes, uncertain.sum(axis=1), sound.sum(axis=1), len(window))


def _check_settled(config: Config, measure: str, starts: Array, is_unsettled: Array) -> None:
    """Starts that never settle are on a strange attractor, and so are one more basin.

    Those that only need longer would add an edge to the map that is no basin's.
    """
    if is_unsettled.mean() <= _MOST_LATE:
        return
    duration = 4 * config.measures()[measure]["duration"]
    some = np.random.default_rng(0).permutation(starts[is_unsettled])[:500]
    later = compute(config.with_duration(duration).with_verify(False).with_starts(some.tobytes()))
    late = is_unsettled.mean() * fates_of(later, measure)[0].notnull().mean().item()
    if late > _MOST_LATE:
        raise InputError(
            f"at least {late:.1%} of the starts settle only after the duration; "
            f"give {duration:g} s or more"
        )


def _line(x: Array, y: Array, variance: Array) -> tuple[float, float] | None:
    """The slope and its error by weighted least squares, unless the points bend or scatter."""
    from scipy import stats  # It takes a second to import.

    (line, covariance), (curve, of_curve) = (
        np.polyfit(x - x.mean(), y, degree, w=variance**-0.5, cov="unscaled") for degree in (1, 2)
    )
    misfit = np.sum((y - np.polyval(line, x - x.mean())) ** 2 / variance)
    chances = stats.chi2.sf([misfit, curve[0] ** 2 / of_curve[0, 0]], [x.size - 2, 1])
    if chances.min() < _LEAST_CHANCE:
        return None
    return line[0], np.sqrt(covariance[0, 0] * max(misfit / (x.size - 2), 1))


def _fit(sizes: Array, uncertain: Array, pairs: Array, axes: int) -> xr.Dataset:
    used = (uncertain >= 10) & (uncertain < pairs)
    if used.sum() < 3:
        raise InputError(
            "fewer than three epsilons had ten uncertain pairs; use more pairs or larger epsilons"
        )
    fraction = uncertain / np.maximum(pairs, 1)
    x, y = np.log(sizes), np.log(np.where(used, fraction, np.nan))
    variance = (1 - fraction) / np.maximum(uncertain, 1)
    slopes = np.diff(y) / np.diff(x)
    # Leaving out the points that bend would only hide the bend in the noise of the rest.
    line = _line(x[used], y[used], variance[used])
    if not line:
        warnings.warn(
            f"the local slopes run from {np.nanmin(slopes):.2f} to {np.nanmax(slopes):.2f}, so no "
            "one exponent holds; try other epsilons",
            stacklevel=3,
        )
    exponent, error = line or (np.nan, np.nan)
    return xr.Dataset(
        {
            "exponent": exponent,
            "exponent_stderr": error,
            "dimension": axes - exponent,
            "uncertain_fraction": ("epsilon", fraction),
            "uncertain_fraction_stderr": ("epsilon", fraction * np.sqrt(variance)),
            "local_slope": ("between", slopes),
            "local_slope_stderr": ("between", np.sqrt(variance[1:] + variance[:-1]) / np.diff(x)),
        },
        {"epsilon": sizes, "between": np.sqrt(sizes[1:] * sizes[:-1])},
    )
