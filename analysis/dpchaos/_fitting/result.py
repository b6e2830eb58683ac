"""A fit as a Dataset."""

from typing import Any

import numpy as np
import xarray as xr

from .._numerics.angles import wrapped
from .._results import Array, in_memory, read_config
from .._words import coded, described
from .findings import Findings
from .model import swing_time, zeros_of
from .prediction import THRESHOLD, Predictions
from .report import summary

_HORIZON = "median time for which a prediction holds"
_EXPONENT = "median Lyapunov exponent, of the chaotic part if any"
_LINKS = {"standard_error": "_stderr", "lower_bound": "_low", "upper_bound": "_high"}


def _variable(axes: Any, values: Any, units: str, words: str) -> xr.Variable:
    return xr.Variable(axes, values, described(words, units, origin="fit"))


def _on_samples(findings: Findings) -> dict[str, xr.Variable]:
    found = findings.found
    pieces, record = found.pieces, found.pieces.record
    measured = wrapped(record.angles - zeros_of(found.model, record.file))
    residuals, predicted = np.full((2, *measured.shape), np.nan)
    residuals[pieces.samples[found.used]] = found.residuals[found.used]
    # For a film: each prediction is shown until it is well off, and then a later one takes over.
    lead: Array = np.full(record.time.size, np.nan)
    free_from = 0
    for one in findings.predictions.each if findings.predictions else ():
        if one.samples[0] < free_from:
            continue
        leads = record.time[one.samples] - one.began
        shown = leads < 2 * one.horizon + swing_time(found.model)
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


def _of_predictions(found: Predictions | None, is_poor: bool) -> dict[str, xr.Variable]:
    if found is None:
        return {
            "horizon": _variable((), np.nan, "s", _HORIZON),
            "lyapunov": _variable((), np.nan, "1/s", _EXPONENT),
        }
    began = [each.began for each in found.each]
    horizons = [each.horizon if each.has_parted else np.nan for each in found.each]
    is_bound = coded("whether the horizon is only a lower bound", ("no", "yes"))
    rates = np.full_like(found.exponents, np.nan) if is_poor else found.exponents
    exponent, in_chaos, allowed = np.median(rates[np.isfinite(found.exponents)]), np.nan, np.nan
    if found.chaos and not is_poor:
        _, exponent, in_chaos, _, allowed = found.chaos
    numbers = {
        "horizon": (found.median, "s", _HORIZON),
        "chaotic_horizon": (in_chaos, "s", "the same where the motion is chaotic"),
        "allowed_horizon": (allowed, "s", "horizon that the exponent and the noise allow"),
        "lyapunov": (exponent, "1/s", _EXPONENT),
        "start_error": (found.start_error, "rad", "uncertainty of a prediction's start"),
    }
    variables = {name: _variable((), *each) for name, each in numbers.items()}
    variables["horizon"].attrs["threshold"] = THRESHOLD
    held = _variable("prediction", horizons, "s", "time for which the prediction holds")
    held.attrs["nan_means"] = "it holds to the end of its test"
    about = described("largest error of the prediction so far", "rad", origin="fit", scale="log")
    return variables | {
        "horizon_is_bound": xr.Variable((), np.int8(not found.is_median_known), is_bound),
        "piece_lyapunov": _variable(
            "piece", rates, "1/s", "Lyapunov exponent at the piece's energy"
        ),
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
        axes = {"mode_frequency": "mode", "angle_zero": ("file", "arm")[-np.ndim(value) :]}.get(
            name, ()
        )
        variables[name] = _variable(axes, value, units, words)
        for (link, end), each in zip(_LINKS.items(), spread, strict=True):
            variables[name].attrs[link] = name + end
            variables[name + end] = _variable(
                axes, each, units, f"{words}, {link.replace('_', ' ')}"
            )
    verdict = coded("verdict on the fit", ("good", "poor"))
    verdict["comment"] = next(iter(findings.causes), "")
    variables |= {
        "fit_rms": _variable((), found.rms, "rad", "root mean square of the residuals"),
        "fit_noise": _variable((), findings.noise, "rad", "noise from frame to frame"),
        "fit_piece": _variable((), pieces.length, "s", "length of a piece"),
        "fit_verdict": xr.Variable((), np.int8(bool(findings.causes)), verdict),
        "piece_time": _variable("piece", decay.time, "s", "time"),
        "piece_trial": _variable("piece", pieces.record.trial[pieces.first], "1", "trial"),
        "measured_energy": _variable(
            "piece", decay.measured, "1", "energy over that of the first piece"
        ),
        "modelled_energy": _variable(
            "piece", decay.modelled, "1", "the same, of the model left to itself"
        ),
        **_on_samples(findings),
        **_of_predictions(findings.predictions, bool(findings.causes)),
    }
    # A run of no length gives the attributes that say what made the file.
    made_by = in_memory(read_config(config, ["duration=1e-9"]), 1, lambda _: None)[0].attrs
    made_by |= {"wall_time": seconds, "steps": np.nan, "lanes_busy": np.nan}
    about = {"kind": "fit", "config": read_config(config).yaml(), "summary": summary(findings)}
    about["friction"] = "" if findings.causes else ",".join(findings.kinds)
    result = xr.Dataset(variables, attrs=made_by | about)
    counted = {
        axis: (axis, np.arange(size) + (axis == "arm"), {"units": "1", "long_name": axis})
        for axis, size in result.sizes.items()
        if axis not in result.coords
    }
    return result.assign_coords(counted)
