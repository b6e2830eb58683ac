"""Power spectra, and the fit of an uncertainty exponent."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .._figures.look import grown, ink, line_width, nth_color
from .._figures.page import MOST_PANELS, Keys, Page, set_title, write_in_middle
from .._figures.scales import label, limits_of
from .._figures.selection import count_of, parts
from .recipe import of_study


def draw_spectrum(page: Page, axes: Axes, spectrum: xr.Dataset, at_least: float = 0) -> Keys:
    """Up to twice the frequency below which nearly all of the power lies."""
    frequency, power = spectrum.frequency.values, np.nan_to_num(spectrum.power.values)
    nearly_all = frequency[np.argmax(power.cumsum() >= 0.98 * power.sum())]
    end = max(2 * nearly_all, at_least, frequency[8])
    shown = frequency <= end
    axes.plot(frequency[shown], spectrum.power[shown], color=ink(0.75), lw=line_width(0.6))
    peaks = axes.plot(
        spectrum.peak_frequency, spectrum.peak_power, "v", color=nth_color(4), ms=grown(4)
    )
    if spectrum.power.isnull().all():
        write_in_middle(axes, "failed")
    if power.max() > 0:
        axes.set_yscale("log", nonpositive="mask")
        # The first bins are empty, because the mean was removed. Below the floor, the window leaks.
        lowest, floor = power[shown][4:].min(), 1e-9 * power.max()
        axes.set_ylim(max(lowest, floor), 5 * power.max())
        if lowest < floor and not page.look.given.y_range:
            page.say("spectra are cut off 90 dB below their peaks")
    axes.set(xlabel=label(spectrum.frequency), ylabel=label(spectrum.power))
    axes.set_xlim(0, min(end, frequency[-1]))
    return {"peaks": peaks[0]}


def _draw_uncertainty(page: Page) -> str:
    fit = page.result
    (place,) = page.lay_out([2], square=False)
    shares, slopes = place.axes
    alpha, error = fit.exponent.item(), fit.exponent_stderr.item()
    seen = fit.isel(epsilon=fit.uncertain_fraction.values > 0)
    shares.errorbar(
        seen.epsilon, seen.uncertain_fraction, seen.uncertain_fraction_stderr, fmt="o", ms=4
    )
    shares.set(xscale="log", yscale="log")
    slopes.errorbar(fit.between, fit.local_slope, fit.local_slope_stderr, fmt="o", ms=grown(4))
    slopes.set(xscale="log", xlim=shares.get_xlim())
    for axes, words in ((shares, "share of pairs that are uncertain"), (slopes, "local slope")):
        axes.set(xlabel="distance ε between the starts (rad or rad/s)", ylabel=words)
    if np.isnan(alpha):
        page.say("the slopes are not level, so no one uncertainty exponent holds")
    else:
        epsilon, share = seen.epsilon, seen.uncertain_fraction
        weights = (share / np.maximum(seen.uncertain_fraction_stderr, 1e-9)) ** 2
        factor = np.exp(np.average(np.log(share / epsilon**alpha), weights=weights))
        (place.keys["fit"],) = shares.plot(epsilon, factor * epsilon**alpha, "--", color=ink(0.7))
        place.keys["fitted exponent with its error"] = slopes.axhspan(
            alpha - error, alpha + error, color=ink(0.15)
        )
        dimension = fit.dimension.item()
        page.say(f"uncertainty exponent {alpha:.3f} ± {error:.3f}, dimension {dimension:.3f}")
    return "the fit of an uncertainty exponent"


def _draw_spectra(page: Page) -> str:
    result, look = page.result, page.look
    others = [str(axis) for axis in result.power.dims if axis != "frequency"]
    spectra = parts(result, others, MOST_PANELS)
    page.say_shown(len(spectra), count_of(result, others), "spectra", warn=True)
    x, y = look.options.x_range, look.options.y_range
    limits = {"xlim": limits_of(x, result.frequency, 1, "x-range")} if x else {}
    limits |= {"ylim": limits_of(y, result.power, 1, "y-range")} if y else {}
    (place,) = page.lay_out([len(spectra)], square=False)
    for axes, spectrum in zip(place.axes, spectra, strict=True):
        place.keys = draw_spectrum(page, axes, spectrum, limits.get("xlim", (0, 0))[1])
        axes.set(**limits)
        set_title(axes, look.position(spectrum, others))
    place.share("")
    return "a spectrum"


SPECTRUM = of_study("spectrum", "what power_spectrum returns", _draw_spectra)
UNCERTAINTY = of_study("uncertainty", "what uncertainty_exponent returns", _draw_uncertainty)
