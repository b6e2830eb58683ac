"""Power spectra of trajectories."""

import warnings

import numpy as np
import xarray as xr

from .._engine import InputError, how_to_keep_typical_values
from .._results import STATE, Array, config_of
from .._trust import withheld
from .._words import described


def power_spectrum(result: xr.Dataset, variable: str | None = None, peaks: int = 5) -> xr.Dataset:
    """The spectral density of a trajectory's variable, for each start.

    By default that is `omega2`, or `omega1` of a single pendulum.

    Returns `power` over `frequency` (rad/s), and `peak_frequency` and `peak_power` over `peak`,
    strongest first and padded with NaN. Peaks closer than 8π / duration merge. A start whose
    samples are too far apart for its motion, or are partly withheld, gets only NaN and a warning.
    """
    from scipy import signal  # It takes a second to import.

    is_single = "config" in getattr(result, "attrs", ()) and config_of(result).is_single()
    variable = variable or ("omega1" if is_single else "omega2")
    data = result.get(variable) if isinstance(result, xr.Dataset) else None
    if data is None or "time" not in data.dims:
        raise InputError(
            f"a spectrum needs a whole result with {variable} from the measure trajectory"
        )
    series = data.transpose(..., "time")
    gaps = np.diff(series["time"].values)
    if gaps.size < 16 or not is_evenly_sampled(series["time"].values):
        raise InputError("a spectrum needs at least 17 evenly spaced samples")
    gone = withheld(result, variable).broadcast_like(series).any("time")
    if gone.any():
        until = float(result[series.trusted_by].min())
        message = (
            f"{variable} is withheld from as early as {until:g} s, for {int(gone.sum()):,} of "
            f"{gone.size:,} starts. Cut the result with sel(time=slice(0, {until:g})), or keep "
            f"the whole record, whose spectrum is typical. {how_to_keep_typical_values}"
        )
        if gone.all():
            raise InputError(message)
        warnings.warn(message, stacklevel=2)
    # The last sample may come early, at the duration.
    frequency, power = _periodogram(series.values[..., :-1], gaps[0])

    def strongest(density: Array) -> Array:
        level = np.log(np.maximum(density, 1e-300))
        floor = level.max() - 18  # The window's side lobes lie 92 dB down.
        # Without padding, a peak near an end would be measured against that end alone.
        padded = np.pad(level, 1, constant_values=floor - 2)
        at = signal.find_peaks(padded, floor, prominence=2)[0] - 1
        at = at[np.argsort(-level[at])][: peaks if density.max() > 0 else 0]
        before, top, after = (np.pad(level, 1, "reflect")[at + i] for i in range(3))
        shift = (before - after) / np.minimum(2 * (before - 2 * top + after), -1e-300)
        found = np.full((2, peaks), np.nan)
        found[:, : at.size] = (at + shift) * frequency[1], density[at]
        return found

    found = np.apply_along_axis(strongest, -1, power)
    aliased = _is_aliased(result, series, found[..., 0, :] / frequency[1])
    if aliased.any():
        power[aliased] = found[aliased] = np.nan
        warnings.warn(
            f"samples every {gaps[0]:.3g} s are too far apart for this motion, so the spectrum of "
            f"{variable} would show false peaks, and is NaN for {aliased.sum():,} of "
            f"{aliased.size:,} starts; use a smaller measure.trajectory.every",
            stacklevel=2,
        )
    rest = series.dims[:-1]
    units = f"({series.attrs.get('units', '1')})² s/rad"
    variables = {
        "power": ((*rest, "frequency"), power, described(f"power of {variable}", units)),
        "peak_frequency": ((*rest, "peak"), found[..., 0, :], described("peak", "rad/s")),
        "peak_power": ((*rest, "peak"), found[..., 1, :], described("power at the peak", units)),
    }
    axis = xr.Variable("frequency", frequency, described("angular frequency", "rad/s"))
    return xr.Dataset(variables, {**series.drop_vars("time").coords, "frequency": axis})


def is_evenly_sampled(time: Array) -> bool:
    """But for the last sample."""
    gaps = np.diff(time[:-1])
    return bool(np.ptp(gaps) <= 1e-6 * gaps[0])


def _periodogram(values: Array, gap: float) -> tuple[Array, Array]:
    from scipy import signal

    window = signal.get_window("blackmanharris", values.shape[-1])
    # Taking out the plain mean would leave a false peak next to zero.
    values = values - np.average(values, -1, window, keepdims=True)
    rate, length = 2 * np.pi / gap, 4 * window.size
    frequency, power = signal.periodogram(values, rate, window, length, detrend=False)
    return frequency, power


def _is_aliased(result: xr.Dataset, series: xr.DataArray, peak_bins: Array) -> Array:
    """The stored velocities are exact, so they show what happens between the samples.

    A wave of frequency ν has (x / sin x)² times as much power in ω as in Δθ/Δt, with x = ν Δt / 2.
    That is above (π/2)² only for a wave that is too fast for the samples.
    """
    aliased = np.zeros(series.shape[:-1], bool)
    if not set(STATE) <= set(result):
        return aliased
    gap = float(series["time"][1] - series["time"][0])
    bins = np.nan_to_num(peak_bins).round().astype(int)
    for arm in "12":
        theta, omega = (
            result[name + arm].transpose(*series.dims).values for name in ("theta", "omega")
        )
        exact = _periodogram(omega[..., :-2], gap)[1]
        sampled = _periodogram(np.diff(theta[..., :-1]) / gap, gap)[1]
        matters = exact > 1e-6 * exact.max(-1, keepdims=True)
        too_fast = matters & (exact > (np.pi / 2) ** 2 * sampled)
        at = np.minimum(bins, exact.shape[-1] - 1)
        aliased |= (np.take_along_axis(too_fast, at, -1) & (bins > 0)).any(-1)
        # Positions follow each turn of an arm, and heights and forces go at twice its frequency.
        if series.name not in STATE:
            upper = np.arange(exact.shape[-1]) > exact.shape[-1] / 2
            doubled = too_fast | (upper & (not str(series.name).startswith("x")))
            aliased |= (exact * doubled).sum(-1) > 0.01 * exact.sum(-1)
            aliased |= (np.abs(omega) * gap > np.pi).any(-1)
    return aliased
