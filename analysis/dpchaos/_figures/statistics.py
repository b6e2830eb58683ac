"""Power spectra, and the fit of an uncertainty exponent."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .look import ink, line_width, nth_color
from .page import MOST_PANELS, Keys, Page, set_title
from .scales import label, limits_of
from .selection import parts


def fits(result: xr.Dataset) -> bool:
    return "power" in result or "uncertain_fraction" in result


def draw_spectrum(axes: Axes, spectrum: xr.Dataset, at_least: float = 0) -> Keys:
    """Up to twice the frequency below which nearly all of the power lies."""
    frequency, power = spectrum.frequency.values, np.nan_to_num(spectrum.power.values)
    end = max(
        2 * frequency[np.argmax(power.cumsum() >= 0.98 * power.sum())], at_least, frequency[8]
    )
    shown = frequency <= end
    axes.plot(frequency[shown], spectrum.power[shown], color=ink(0.75), lw=line_width(0.6))
    (peaks,) = axes.plot(
        spectrum.peak_frequency, spectrum.peak_power, "v", color=nth_color(4), ms=4
    )
    if spectrum.power.isnull().all():
        axes.text(0.5, 0.5, "failed", ha="center", transform=axes.transAxes)
    if power.max() > 0:
        axes.set_yscale("log", nonpositive="mask")
        axes.set_ylim(max(power[shown][4:].min(), 1e-9 * power.max()), 5 * power.max())
    axes.set(
        xlabel=label(spectrum.frequency),
        ylabel=label(spectrum.power),
        xlim=(0, min(end, frequency[-1])),
    )
    return {"peaks": peaks}


def _draw_uncertainty(page: Page) -> None:
    fit = page.result
    (place,) = page.lay_out([2], square=False)
    shares, slopes = place.axes
    alpha, error = fit.exponent.item(), fit.exponent_stderr.item()
    seen = fit.isel(epsilon=fit.uncertain_fraction.values > 0)
    weights = (seen.uncertain_fraction / np.maximum(seen.uncertain_fraction_stderr, 1e-9)) ** 2
    height = np.average(np.log(seen.uncertain_fraction / seen.epsilon**alpha), weights=weights)
    shares.errorbar(
        seen.epsilon, seen.uncertain_fraction, seen.uncertain_fraction_stderr, fmt="o", ms=4
    )
    (place.keys["fit"],) = shares.loglog(
        seen.epsilon, np.exp(height) * seen.epsilon**alpha, "--", color=ink(0.7)
    )
    slopes.errorbar(fit.between, fit.local_slope, fit.local_slope_stderr, fmt="o", ms=4)
    slopes.set(xscale="log", xlim=shares.get_xlim())
    place.keys["fitted exponent with its error"] = slopes.axhspan(
        alpha - error, alpha + error, color=ink(0.15)
    )
    for axes, words in ((shares, "share of pairs that are uncertain"), (slopes, "local slope")):
        axes.set(xlabel="distance ε between the starts (rad or rad/s)", ylabel=words)
    page.say(
        f"uncertainty exponent {alpha:.3f} ± {error:.3f}, dimension {fit.dimension.item():.3f}"
    )


def _draw_spectra(page: Page) -> None:
    result, look = page.result, page.look
    others = [str(axis) for axis in result.power.dims if axis != "frequency"]
    spectra = list(parts(result, others, MOST_PANELS))
    if (count := result.power.size // result.sizes["frequency"]) > len(spectra):
        page.say(f"{len(spectra)} of {count} spectra are shown", warn=True)
    limits = {
        f"{side}lim": limits_of(look.take(f"{side}_range"), data, 1, f"{side}-range")
        for side, data in (("x", result.frequency), ("y", result.power))
        if look.has(f"{side}_range")
    }
    (place,) = page.lay_out([len(spectra)], square=False)
    for axes, spectrum in zip(place.axes, spectra, strict=True):
        place.keys = draw_spectrum(axes, spectrum, limits.get("xlim", (0, 0))[1])
        axes.set(**limits)
        set_title(axes, look.position(spectrum, others))
    place.share("")


def draw(page: Page) -> str:
    """Returns words for what it has drawn."""
    is_spectrum = "power" in page.result
    (_draw_spectra if is_spectrum else _draw_uncertainty)(page)
    return "a spectrum" if is_spectrum else "the fit of an uncertainty exponent"
