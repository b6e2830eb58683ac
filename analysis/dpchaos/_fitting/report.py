"""A fit in words: its summary and its config."""

import textwrap

import numpy as np

from .._numerics.angles import wrapped
from .._results import STATE, Array
from .._words import aligned, listed, with_units
from .findings import Findings
from .known import Known, has_scale
from .model import REACH, STANDARD_GRAVITY
from .prediction import THRESHOLD, Predictions
from .solution import Solution

_WIDTH = 98
_KIND_NAMES = {"viscous": "viscous damping", "dry": "dry friction", "air": "air drag"}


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
    if findings.causes:  # A result needs a config, and its film needs the arms.
        return f"pendulum: {{l2: {found.model[REACH]:.3g}}}\nduration: 1\nmeasure: trajectory\n"
    record, piece = found.pieces.record, int(found.is_good.argmax())
    start = np.concatenate([wrapped(found.starts[piece, :2]), found.starts[piece, 2:]])
    first = found.pieces.first[piece]
    times = record.time[first:][record.trial[first:] == record.trial[first]]
    lines = [f"Note that {words}." for words in record.warnings]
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
        for i, label in enumerate(
            names.get(name, () if np.isnan(estimate.value).any() else (words,))
        ):
            value, error, low, high = (float(np.ravel(each)[i]) for each in estimate)
            interval = " to ".join(_with_error(each, error)[0] for each in (low, high))
            rows.append([with_units(label, units), *_with_error(value, error), interval])
    return aligned(rows)


def _about_friction(findings: Findings) -> str:
    present = [_KIND_NAMES[each] for each in findings.kinds]
    absent = [
        _KIND_NAMES[each] for each in findings.errors.freedom.kinds if each not in findings.kinds
    ]
    words = f"The model has {listed(present) or 'no friction'}."
    if absent:
        words += f" The record gives no clear sign of {' or '.join(absent)}."
    decay = findings.decay
    last = np.flatnonzero(np.isfinite(decay.measured))[-1]
    return (
        f"{words} Left to itself for {decay.time[last] - decay.chain_began[last]:.3g} s, "
        f"the model ends with {100 * decay.modelled[last]:.3g}% of the first energy, and the "
        f"record with {100 * decay.measured[last]:.3g}%."
    )


def _stretches(found: Solution, marked: Array) -> str:
    """From the first marked piece of each trial to the last."""
    pieces, record = found.pieces, found.pieces.record
    words = []
    for trial in np.unique(record.trial[pieces.first[marked]]):
        own = marked & (record.trial[pieces.first] == trial)
        since, until = record.time[[pieces.first[own][0], pieces.end[own][-1] - 1]]
        where = f" in trial {trial + 1}" if np.ptp(record.trial) else ""
        words.append(f"from {round(since, 1) + 0:.10g} to {round(until, 1):.10g} s{where}")
    return listed(words)


def _about_prediction(found: Predictions | None, fitted: Solution) -> list[str]:
    if found is None:
        return ["The record is too short to spare any of it for a test of predictions."]
    parted = [each.horizon for each in found.each if each.has_parted]
    lines = [
        f"In {len(found.each)} predictions of motion that was not fitted, the model stays within "
        f"{THRESHOLD} rad for a median of "
        f"{'' if found.is_median_known else 'more than '}{found.median:.3g} s"
        + (f", and the shortest time is {min(parted):.3g} s." if parted else ".")
    ]
    if found.chaos is None:
        limit = ", so errors of the model set that limit" if found.is_median_known else ""
        return [*lines, f"This motion is not chaotic{limit}."]
    pieces, exponent, horizon, is_known, allowed = found.chaos
    if pieces.sum() < 0.8 * fitted.is_good.sum():
        bound = "" if is_known else "more than "
        there = f", where predictions hold for {bound}{horizon:.3g} s" * bool(np.isfinite(horizon))
        lines.append(f"The motion is chaotic {_stretches(fitted, pieces)}{there}.")
    if np.isnan(allowed):
        return [*lines, f"The Lyapunov exponent in the chaos is {exponent:.2g} 1/s."]
    return [
        *lines,
        f"A Lyapunov exponent of {exponent:.2g} 1/s in the chaos, and starts that the noise leaves "
        f"uncertain by {found.start_error:.2g} rad, would allow about {allowed:.2g} s.",
    ]


def summary(findings: Findings) -> str:
    found, known = findings.found, findings.known
    pieces, record = found.pieces, found.pieces.record
    trials = np.unique(record.trial).size
    strays = int((pieces.filled & ~found.kept)[found.is_good].sum())
    left_out = [
        (record.lost, "lost frame", ""),
        (record.repeated, "repeated frame", ""),
        (record.held, "frame", " before a hand let go"),
        (record.resting, "frame", " at rest"),
        (strays, "stray frame", ""),
        (int((~found.is_good).sum()), "piece", " that did not fit, as where a hand holds it"),
    ]
    gaps = listed([f"{n:,} {noun}{'s' if n > 1 else ''}{more}" for n, noun, more in left_out if n])
    used = [
        key
        for key in known
        if key != "shape" and not key.startswith(("damping", "friction", "drag"))
    ]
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
    tables = ["\n".join(line[2:] for line in aligned(rows))]
    paragraphs = [f"Note that {words}." for words in record.warnings]
    if findings.causes:
        paragraphs.append(
            f"The fit is poor, because {findings.causes[0]}. Its numbers are withheld."
        )
    else:
        g = known.get("g", STANDARD_GRAVITY)
        length = " ".join(_with_error(*map(float, findings.length[:2])))
        tables.append("\n".join(_table(findings)))
        paragraphs[:0] = [
            _about_friction(findings),
            f"{_about_masses(known)} With g = {g:g} m/s^2, the motion needs an arm 1 of {length} m "
            "from pivot to joint. If a ruler disagrees, check the rate.",
            " ".join(_about_prediction(findings.predictions, found)),
        ]
    prose = [textwrap.fill(each, _WIDTH, break_on_hyphens=False) for each in paragraphs]
    return "\n\n".join(tables + prose)
