"""Power spectra, and the fit of an uncertainty exponent."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._words import position
from .selection import parts
from .style import (
    label,
    log_scale,
    new_figure,
    set_title,
)


def fits(result: xr.Dataset) -> bool:
    return "power" in result or "uncertain_fraction" in result


def draw_spectrum(axes: Axes, spectrum: xr.Dataset, at_least: float = 0) -> None:
    """Up to twice the frequency below which nearly all of the power lies."""
    frequency, power = spectrum.frequency.values, np.nan_to_num(spectrum.power.values)
    end = max(
        2 * frequency[np.argmax(power.cumsum() >= 0.98 * power.sum())], at_least, frequency[8]
    )
    shown = frequency <= end
    axes.plot(frequency[shown], spectrum.power[shown], color="0.25", lw=0.7)
    axes.plot(
        spectrum.peak_frequency, spectrum.peak_power, "v", color="#d55e00", ms=4, label="peaks"
    )
    log_scale(axes, power)
    if spectrum.power.isnull().all():
        axes.text(0.5, 0.5, "failed", ha="center", transform=axes.transAxes)
    if power.max() > 0:
        axes.set_ylim(max(power[shown][4:].min(), 1e-9 * power.max()), 5 * power.max())
    axes.set(
        xlabel=label(spectrum.frequency),
        ylabel=label(spectrum.power, width=28),
        xlim=(0, min(end, frequency[-1])),
    )


def _uncertainty(fit: xr.Dataset) -> Figure:
    figure = new_figure(fit, 8.5, 3.6)
    shares, slopes = figure.subplots(1, 2, sharex=True)
    alpha, error = fit.exponent.item(), fit.exponent_stderr.item()
    seen = fit.isel(epsilon=fit.uncertain_fraction.values > 0)
    weights = (seen.uncertain_fraction / np.maximum(seen.uncertain_fraction_stderr, 1e-9)) ** 2
    height = np.average(np.log(seen.uncertain_fraction / seen.epsilon**alpha), weights=weights)
    shares.errorbar(
        seen.epsilon, seen.uncertain_fraction, seen.uncertain_fraction_stderr, fmt="o", ms=4
    )
    shares.loglog(
        seen.epsilon, np.exp(height) * seen.epsilon**alpha, "--", color="0.3", label="fit"
    )
    slopes.errorbar(fit.between, fit.local_slope, fit.local_slope_stderr, fmt="o", ms=4)
    slopes.axhspan(
        alpha - error, alpha + error, color="0.85", label="fitted exponent with its error"
    )
    for axes, words in ((shares, "share of pairs that are uncertain"), (slopes, "local slope")):
        axes.set(xlabel="distance ε between the starts (rad or rad/s)", ylabel=words)
    figure.legend(loc="outside lower center", ncols=2)
    figure.suptitle(
        f"uncertainty exponent {alpha:.3f} ± {error:.3f}, dimension {fit.dimension.item():.3f}"
    )
    return figure


def draw(result: xr.Dataset) -> Figure:
    if "power" not in result:
        return _uncertainty(result)
    others = [str(axis) for axis in result.power.dims[:-1]]
    spectra = list(parts(result, others, 6))
    figure = new_figure(result, 6.5, 1 + 2.3 * len(spectra))
    for axes, spectrum in zip(
        figure.subplots(len(spectra), squeeze=False)[:, 0], spectra, strict=True
    ):
        draw_spectrum(axes, spectrum)
        set_title(axes, position(spectrum, others), 60)
        axes.legend()
    return figure
