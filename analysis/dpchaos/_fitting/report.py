"""What a fit hands back: its Dataset, its summary and its config."""

import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from .._numerics.angles import wrapped
from .._results import STATE, Array, in_memory, read_config
from .._words import aligned, coded, described, listed, with_units
from .decay import Decay
from .errors import Errors, Estimate
from .known import Known, has_scale
from .model import STANDARD_GRAVITY, ZEROS, mode_frequencies
from .prediction import THRESHOLD, Predictions
from .shooting import Solution

_WIDTH = 98
_LINKS = {"standard_error": "_stderr", "lower_bound": "_low", "upper_bound": "_high"}
_RATIOS = (("B", "1"), ("C", "1"), ("P", "1/s^2"), ("Q", "1/s^2"), ("d1", "1/s"), ("d2", "1/s"))


@dataclass
class Findings:
    found: Solution
    errors: Errors
    decay: Decay
    predictions: Predictions | None
    noise: float
    length: Estimate  # Of arm 1, from the motion alone.
    known: Known
    pendulum: dict[str, float]
    causes: list[str]  # Why it is poor.

    def estimates(self) -> dict[str, tuple[str, str, Estimate]]:
        """By variable: its words, its units and its value."""
        model = self.errors.of(lambda each: each)
        model.low[4:6] = np.maximum(model.low[4:6], 0)
        rows = {}
        for i, (symbol, units) in enumerate(_RATIOS):
            ratio = Estimate(*(each[i] for each in model))
            rows[f"{symbol.lower()}_over_a"] = f"{symbol}/A", units, ratio
        turns = wrapped(model.value[ZEROS]) - model.value[ZEROS]
        zeros = self.errors.of(lambda each: each[ZEROS] + turns)
        modes = self.errors.of(mode_frequencies)
        return rows | {
            "mode_frequency": ("angular frequency of the normal mode", "rad/s", modes),
            "implied_l1": ("length of arm 1 that the motion implies", "m", self.length),
            "angle_zero": ("measured angle at which the model's is 0", "rad", zeros),
        }


def _about_masses(known: Known) -> str:
    if {"m1", "m2", "com2"} <= set(known):
        return (
            "Free motion fixes only ratios. With the known values they give the config's other "
            "keys, which are no more exact than those values."
        )
    return (
        "Free motion fixes only ratios. It cannot tell the masses, centres of mass or inertias, so "
        "those in the config are one choice that moves the same way, "
        + ("scaled to what is known." if has_scale(known) else "with an arbitrary m2 of 1 kg.")
    )


def config_text(findings: Findings) -> str:
    found = findings.found
    record, piece = found.pieces.record, int(found.is_good.argmax())
    start = np.concatenate([wrapped(found.starts[piece, :2]), found.starts[piece, 2:]])
    first = found.pieces.first[piece]
    times = record.time[first:][record.trial[first:] == record.trial[first]]
    lines = [f"The fit is POOR, because {cause}." for cause in findings.causes]
    lines += [f"Note that {words}." for words in record.warnings]
    lines += textwrap.wrap(
        f"A pendulum that moves as the measured one does. {_about_masses(findings.known)}", _WIDTH
    )
    lines += [f"The start is the record's state at {round(times[0], 9) + 0:.10g} s."]
    yaml = [f"# {line}" for line in lines] + ["pendulum:", "  shape: rigid"]
    yaml += [f"  {key}: {value:.15g}" for key, value in findings.pendulum.items()]
    yaml += ["start:", *(f"  {key}: {at:.15g}" for key, at in zip(STATE, start, strict=True))]
    yaml += [f"duration: {times[-1] - times[0]:.6g}", "measure:"]
    return "\n".join([*yaml, f"  trajectory: {{every: {record.step:.6g}}}\n"])


def _with_error(value: float, error: float) -> list[str]:
    """The value and the error, both to the error's second digit."""
    decimals = int(np.clip(1 - np.floor(np.log10(error)), 0, 10)) if error > 0 else 6
    return [f"{value:.{decimals}f}", f"± {error:.{decimals}f}"]


def _table(findings: Findings) -> list[str]:
    rows = [["", "value", "error", "95% interval"]]
    names = {"mode_frequency": ("slow mode", "fast mode"), "implied_l1": (), "angle_zero": ()}
    for name, (words, units, estimate) in findings.estimates().items():
        for i, label in enumerate(names.get(name, (words,))):
            value, error, low, high = (float(np.ravel(each)[i]) for each in estimate)
            interval = " to ".join(_with_error(each, error)[0] for each in (low, high))
            rows.append([with_units(label, units), *_with_error(value, error), interval])
    return aligned(rows)


def _about_prediction(found: Predictions | None) -> list[str]:
    if found is None:
        return ["The record is too short to spare any of it for a test of predictions."]
    parted = [each.horizon for each in found.each if each.has_parted]
    lines = [
        f"In {len(found.each)} predictions of motion that was not fitted, the model stays within "
        f"{THRESHOLD} rad for a median of "
        f"{'' if found.is_median_known else 'more than '}{found.median:.3g} s"
        + (f", and the shortest time is {min(parted):.3g} s." if parted else ".")
    ]
    if np.isnan(found.allowed):
        limit = ", and errors of the model set that limit, not the noise"
        outlook = (
            f"Its Lyapunov exponent is {found.exponent:.2g} 1/s, so most of this motion is not "
            f"chaotic{limit if found.is_median_known else ''}."
        )
    else:
        outlook = (
            f"The Lyapunov exponent of {found.exponent:.2g} 1/s, and starts that the noise leaves "
            f"uncertain by {found.start_error:.2g} rad, would allow about {found.allowed:.2g} s."
        )
    return [*lines, outlook]


def summary(findings: Findings) -> str:
    found, known = findings.found, findings.known
    pieces, record = found.pieces, found.pieces.record
    trials = np.unique(record.trial).size
    strays = int((pieces.filled & ~found.kept)[found.is_good].sum())
    left_out = [
        (record.lost, "lost frame", ""),
        (strays, "stray frame", ""),
        (int((~found.is_good).sum()), "piece", " that did not fit, as where a hand holds it"),
    ]
    gaps = listed([f"{n:,} {noun}{'s' if n > 1 else ''}{more}" for n, noun, more in left_out if n])
    used = [key for key in known if key != "shape" and not key.startswith("damping")]
    samples = f"{record.time.size:,} samples at {1 / record.step:.4g} a second"
    noise = f"the noise from frame to frame is {findings.noise:.2g} rad"
    rows = [
        ["Record", f"{samples}, in {trials} trials" if trials > 1 else samples],
        *(["", each] for each in record.words.split("; ")),
        *([["Left out", gaps]] if gaps else []),
        *([["Known", ", ".join(f"{key} {known[key]:g}" for key in used)]] if used else []),
        ["Fit", f"{found.is_good.sum():,} pieces of {pieces.length:g} s"],
        ["Residuals", f"{found.rms:.2g} rad (rms), and {noise}"],
    ]
    g = known.get("g", STANDARD_GRAVITY)
    length = " ".join(_with_error(*map(float, findings.length[:2])))
    paragraphs = [
        f"{_about_masses(known)} With g = {g:g} m/s^2, the motion needs an arm 1 of {length} m "
        "from pivot to joint. If a ruler disagrees, check the rate.",
        " ".join(_about_prediction(findings.predictions)),
        *(f"Note that {words}." for words in record.warnings),
        *(f"The fit is poor, because {cause}." for cause in findings.causes),
    ]
    tables = ["\n".join(line[2:] for line in aligned(rows)), "\n".join(_table(findings))]
    prose = [textwrap.fill(each, _WIDTH, break_on_hyphens=False) for each in paragraphs]
    return "\n\n".join(tables + prose)


def _variable(axes: Any, values: Any, units: str, words: str) -> xr.Variable:
    return xr.Variable(axes, values, described(words, units, origin="fit"))


def _on_samples(findings: Findings) -> dict[str, xr.Variable]:
    found = findings.found
    pieces, record = found.pieces, found.pieces.record
    measured = wrapped(record.angles - found.model[ZEROS])
    residuals, predicted = np.full((2, *measured.shape), np.nan)
    residuals[pieces.samples[found.used]] = found.residuals[found.used]
    # For a film: each prediction is shown until it is well off, and then a later one takes over.
    lead: Array = np.full(record.time.size, np.nan)
    free_from = 0
    for one in findings.predictions.each if findings.predictions else ():
        if one.samples[0] < free_from:
            continue
        leads = record.time[one.samples] - one.began
        shown = leads < 2 * one.horizon + 2 * np.pi / mode_frequencies(found.model)[0]
        predicted[one.samples], lead[one.samples] = wrapped(one.angles), leads
        free_from = one.samples[shown][-1]
    variables = {
        "sample_time": _variable("sample", record.time, "s", "time"),
        "trial": _variable("sample", record.trial, "1", "trial"),
        "predicted_for": _variable("sample", lead, "s", "time since the prediction began"),
    }
    for arm in range(2):
        for name, values, words in (
            ("measured", measured, "measured angle"),
            ("fitted", wrapped(measured - residuals), "fitted angle"),
            ("predicted", predicted, "predicted angle"),
            ("residual", residuals, "measured less fitted angle"),
        ):
            variables[f"{name}_theta{arm + 1}"] = _variable(
                "sample", values[:, arm], "rad", f"{words} of arm {arm + 1}"
            )
    return variables


def _of_predictions(found: Predictions) -> dict[str, xr.Variable]:
    began = [each.began for each in found.each]
    horizons = [each.horizon if each.has_parted else np.nan for each in found.each]
    is_bound = coded("whether the horizon is only a lower bound", ("no", "yes"))
    numbers = {
        "horizon": (found.median, "s", "median time for which a prediction holds"),
        "allowed_horizon": (found.allowed, "s", "horizon that the exponent and the noise allow"),
        "lyapunov": (found.exponent, "1/s", "median Lyapunov exponent of the model"),
        "start_error": (found.start_error, "rad", "uncertainty of a prediction's start"),
    }
    variables = {name: _variable((), *each) for name, each in numbers.items()}
    variables["horizon"].attrs["threshold"] = THRESHOLD
    held = _variable("prediction", horizons, "s", "time for which the prediction holds")
    held.attrs["nan_means"] = "it holds to the end of its test"
    about = described("largest error of the prediction so far", "rad", origin="fit", scale="log")
    return variables | {
        "horizon_is_bound": xr.Variable((), np.int8(not found.is_median_known), is_bound),
        "prediction_start": _variable("prediction", began, "s", "start of the prediction"),
        "prediction_horizon": held,
        "prediction_error": xr.Variable(("prediction", "lead"), found.errors, about),
        "lead": xr.Variable("lead", found.leads, described("time since the prediction began", "s")),
    }


def dataset(findings: Findings, config: str, seconds: float) -> xr.Dataset:
    found, decay = findings.found, findings.decay
    pieces = found.pieces
    variables = {}
    for name, (words, units, (value, *spread)) in findings.estimates().items():
        axes = {"mode_frequency": "mode", "angle_zero": "arm"}.get(name, ())
        variables[name] = _variable(axes, value, units, words)
        for (link, end), each in zip(_LINKS.items(), spread, strict=True):
            variables[name].attrs[link] = name + end
            variables[name + end] = _variable(
                axes, each, units, f"{words}, {link.replace('_', ' ')}"
            )
    first = decay.measured[found.is_good][0]
    measured, modelled = decay.measured / first, decay.modelled / first
    middles = pieces.record.time[(pieces.first + pieces.end - 1) // 2]
    verdict = coded("verdict on the fit", ("good", "poor"))
    verdict["comment"] = next(iter(findings.causes), "")
    variables |= {
        "fit_rms": _variable((), found.rms, "rad", "root mean square of the residuals"),
        "fit_noise": _variable((), findings.noise, "rad", "noise from frame to frame"),
        "fit_piece": _variable((), pieces.length, "s", "length of a piece"),
        "fit_verdict": xr.Variable((), np.int8(bool(findings.causes)), verdict),
        "piece_time": _variable("piece", middles, "s", "time"),
        "piece_trial": _variable("piece", pieces.record.trial[pieces.first], "1", "trial"),
        "measured_energy": _variable("piece", measured, "1", "energy over that of the first piece"),
        "modelled_energy": _variable(
            "piece", modelled, "1", "the same, as the fitted dampings lower it"
        ),
        **_on_samples(findings),
        **(_of_predictions(findings.predictions) if findings.predictions else {}),
    }
    # A run of no length gives the attributes that say what made the file.
    made_by = in_memory(read_config(config, ["duration=1e-9"]), 1, lambda _: None)[0].attrs
    made_by |= {"wall_time": seconds, "steps": np.nan, "lanes_busy": np.nan}
    about = {"kind": "fit", "config": read_config(config).yaml(), "summary": summary(findings)}
    result = xr.Dataset(variables, attrs=made_by | about)
    counted = {
        axis: (axis, np.arange(size) + (axis == "arm"), {"units": "1", "long_name": axis})
        for axis, size in result.sizes.items()
        if axis not in result.coords
    }
    return result.assign_coords(counted)
