"""A fit: the measurement over a prediction, the residuals, the energy, and predictions' errors."""

import re

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .._figures.look import grown, ink, line_width, nth_color
from .._figures.page import Keys, Page, Style, line_key, write_in_middle
from .._figures.scales import Panel, Scale, range_of
from .._results import Array
from .recipe import of_study


def running_time(time: Array, trial: Array, result: xr.Dataset) -> Array:
    """Shifts the times of each trial so that it follows the one before."""
    all_times, trials = result.sample_time.values, result.trial.values
    jumps = np.where(np.diff(trials) != 0, -np.diff(all_times), 0)
    shifts = np.concatenate([[0], jumps.cumsum()])
    return np.asarray(time + shifts[np.searchsorted(trials, trial)])


def _time_scale(page: Page, time: Array) -> Scale:
    words = "time, with the trials in a row" if np.ptp(page.result.trial.values) else "time"
    return Scale(page.look, xr.DataArray(time, attrs={"units": "s", "long_name": words}))


def _draw_angles(page: Page, axes: Axes, time: Array) -> Keys:
    """By default from the record's start until well into the first prediction."""
    result, look = page.result, page.look
    lead = result.predicted_for.values
    swing = np.nan_to_num(2 * np.pi / result.mode_frequency.values[0], nan=result.fit_piece.item())
    first = np.isfinite(lead).argmax()
    ahead = np.clip(2 * np.nan_to_num(float(result.get("horizon", 0))), 3 * swing, 10 * swing)
    low, high = range_of(look, "x", result.sample_time) or (time[0], time[first] + ahead)
    shown = (low <= time) & (time <= high)
    time = time[shown]
    measured = [result[f"measured_theta{arm}"][shown] for arm in "12"]
    y = Scale(look, measured[0], measured, name="angle")
    panel = Panel(axes, result, _time_scale(page, time), y).set_up()
    keys: Keys = {}
    restarts = np.r_[False, ~(np.diff(lead[shown]) > 0) & np.isfinite(lead[shown][1:])]
    for arm, data, color in zip("12", measured, look.arm_colors(), strict=True):
        keys[f"arm {arm}, measured"] = panel.plot(
            time, data, ".", color=color, ms=grown(2.5), mew=0
        )
        predicted = result[f"predicted_theta{arm}"].values[shown]
        breaks = restarts | np.r_[False, abs(np.diff(predicted)) > np.pi]
        line = np.where(breaks, np.nan, predicted)
        style: Style = {"ls": "-" if arm == "1" else "--", "lw": line_width(0.5)}
        keys[f"arm {arm}, predicted"] = panel.plot(time, line, color=ink(0.8), **style)
    for moment in time[restarts]:
        keys["a prediction begins"] = axes.axvline(float(panel.x(moment)), color=ink(0.5), ls=":")
    axes.margins(x=0)
    return keys


def _draw_residuals(page: Page, axes: Axes, time: Array) -> None:
    residuals = [page.result[f"residual_theta{arm}"] for arm in "12"]
    y = Scale(page.look, residuals[0], residuals, name="residual")
    panel = Panel(axes, page.result, _time_scale(page, time), y).set_up()
    size = 2 if time.size < 3000 else 1
    for data, color in list(zip(residuals, page.look.arm_colors(), strict=True))[::-1]:
        panel.plot(time, data, ".", color=color, ms=grown(size), mew=0, rasterized=True)


def _draw_energy(page: Page, axes: Axes) -> Keys:
    result = page.result
    time = running_time(result.piece_time.values, result.piece_trial.values, result)
    y = Scale(page.look, result.measured_energy, name="relative energy")
    panel = Panel(axes, result, _time_scale(page, time), y).set_up()
    continues = np.diff(result.piece_trial, append=result.piece_trial[-1]) == 0
    modelled = result.modelled_energy.where(continues)
    dots = panel.plot(time, result.measured_energy, ".", color=nth_color(2), ms=grown(3.5), mew=0)
    line = panel.plot(time, modelled, color=nth_color(4), lw=line_width(0.7))
    return {"energy of each piece": dots, "that of the model, left to itself": line}


def _draw_errors(page: Page, axes: Axes) -> Keys:
    result = page.result
    if "lead" not in result.dims:
        write_in_middle(axes, "too short for predictions")
        return {}
    horizon, allowed = result.horizon.item(), result.allowed_horizon.item()
    end = max(3 * horizon, np.nan_to_num(1.3 * allowed), result.lead.values[8])
    shown = result.sel(lead=slice(None, end))
    errors = shown.prediction_error.transpose("lead", ...)
    x = Scale(page.look, shown.lead.rename(""), name="time ahead")
    panel = Panel(axes, shown, x, Scale(page.look, errors, name="error")).set_up()
    panel.plot(shown.lead, errors, color=ink(0.25), lw=line_width(0.3))
    is_covered = errors.notnull().mean("prediction") > 0.5
    median = errors[is_covered].median("prediction")
    threshold = result.horizon.threshold
    keys: Keys = {
        "each prediction's error": line_key(ink(0.25)),
        "their median": panel.plot(median.lead, median, color=nth_color(0), lw=line_width(1.4)),
    }
    axes.axhline(float(panel.y(threshold)), color=ink(0.6), lw=line_width(0.6))
    if np.isfinite(allowed):
        line = [0, allowed], [result.start_error.item(), threshold]
        keys["what chaos and noise allow"] = panel.plot(*line, "--", color=nth_color(1))
    axes.margins(x=0)
    bound = "more than " if result.horizon_is_bound else ""
    page.say(f"predictions hold within {threshold} rad for a median of {bound}{horizon:.3g} s")
    return keys


def _draw(page: Page) -> str:
    result = page.result
    if page.is_narrow():
        axes = page.new_figure(3.4, 6).subplot_mosaic("A;R;E;P")
    else:
        axes = page.new_figure(10, 5.6).subplot_mosaic("AAA;REP")
    if result.fit_verdict:
        page.say("THE FIT IS POOR, because " + re.split("[;:]", result.fit_verdict.comment)[0])
    rms, piece = result.fit_rms.item(), result.fit_piece.item()
    page.say(f"residuals of {rms:.2g} rad in pieces of {piece:g} s")
    time = running_time(result.sample_time.values, result.trial.values, result)
    keys = _draw_angles(page, axes["A"], time)
    _draw_residuals(page, axes["R"], time)
    page.whole().keys = keys | _draw_energy(page, axes["E"]) | _draw_errors(page, axes["P"])
    return "the figure of a fit"


FIT = of_study("fit", "what fit returns", _draw)
