"""From a record of measured motion to its pendulum, and how long that predicts the motion."""

import warnings
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Annotated

import numpy as np
import pandas as pd
import xarray as xr

from .._engine import Content, Destination, InputError, with_ending
from .._options import Flag, Working, output_flag, takes
from .._results import ConfigSource, FilePath, progress_bar
from .._studies.files import write_whole
from . import verdict
from .decay import energy_decay
from .errors import Errors
from .guess import Guess, Unusable, first_guess
from .known import Known, implied_length, pendulum_for, read_known
from .prediction import predict
from .reading import Choices, read_record
from .record import Record
from .report import Findings, config_text, dataset
from .shooting import LEAST_IN_PIECE, OnStep, Solution, best_shot, usual_piece, with_length_known

__all__ = ["FitOptions", "fit"]


@dataclass(frozen=True)
class FitOptions(Choices, Working):
    data: Annotated[
        FilePath | pd.DataFrame, Flag("A table with a row for each frame", "DATA", Path)
    ]
    _: KW_ONLY
    output: Annotated[
        FilePath | None,
        output_flag(
            "A file for the result, with the pendulum's config beside it as FILE.yaml. "
            "The command's default is DATA.fit.h5, in this folder",
            "FILE.h5",
        ),
    ] = None
    config: Annotated[
        ConfigSource | None, Flag("Its pendulum has the keys that you know", "KNOWN.yaml", Path)
    ] = None
    piece: Annotated[float | None, Flag("The length of the fitted pieces, in s", "S", float)] = None


@takes(FitOptions)
def fit(options: FitOptions) -> xr.Dataset:
    """Fits a pendulum to measured free motion, and tests it on motion that it was not fitted to.

    `data` is a text file or a DataFrame, and a column is a name or a number from 1. The result's
    attribute `summary` says what was found, and `config` is YAML of the pendulum, which `run`
    takes. `plot` and `animate` draw it. A poor fit gives a warning, and a `fit_verdict` of 1. Data
    that cannot be read, or allow no fit, raise InputError.
    """
    data, config, output, force = options.data, options.config, options.output, options.force
    known = read_known(config)
    inputs = [each for each in (data, config) if isinstance(each, str | PathLike)]
    if output is not None:
        result_file = Destination(output, Content.result, inputs, force)
        config_file = Destination(with_ending(output, ".yaml"), Content.config, inputs, force)
    began = perf_counter()
    with np.errstate(all="ignore"):  # NaN marks lost frames, and wild trial models overflow.
        record = read_record(data, options)
        with progress_bar(None, options.progress, "fitting: step {n}, {elapsed}") as bar:
            findings = _investigate(record, options, known, bar.update)
        text = config_text(findings)
        result = dataset(findings, text, perf_counter() - began)
    for words in record.warnings + [f"the fit is poor, because {each}" for each in findings.causes]:
        warnings.warn(words, stacklevel=3)

    def write_both(partial: Path) -> None:
        partial.write_text(text, "utf-8")
        write_whole(result_file, result)

    if output is not None:
        config_file.publish(write_both)
    return result


def _first_fit(
    record: Record, options: FitOptions, on_step: OnStep
) -> tuple[Guess, Solution, list[str]]:
    """Also gives why it is poor, if it was misread. Refuses a record that allows no fit."""
    piece = options.piece
    if piece is not None and not LEAST_IN_PIECE * record.step <= piece < np.inf:
        raise InputError(
            f"--piece must hold {LEAST_IN_PIECE} frames, which is "
            f"{LEAST_IN_PIECE * record.step:.3g} s here"
        )
    # Degrees taken for radians look like noise, on which a fit would spend long.
    is_wild = np.ptp(record.angles) > 30 and verdict.coarseness(record, None)
    if is_wild and (mistake := verdict.misreading(record, options, None, on_step)):
        raise InputError(f"any fit would be poor, because {mistake}")
    guess, found, obstacle = None, None, ""
    try:
        guess = first_guess(record)
        found = best_shot(record, guess, piece or usual_piece(record, guess), on_step)
    except Unusable as error:
        obstacle = str(error)
    mistake = verdict.misreading(record, options, found, on_step)
    coarse = verdict.coarseness(record, guess)
    if guess is None or found is None:
        raise InputError(f"any fit would be poor, because {mistake or coarse or obstacle}")
    if coarse and verdict.has_large_residuals(found, min(guess.noise, 0.015)):
        raise InputError(f"any fit would be poor, because {mistake or coarse}")
    return guess, found, [mistake] if mistake else []


def _investigate(record: Record, options: FitOptions, known: Known, on_step: OnStep) -> Findings:
    """Adds to the record's warnings."""
    guess, found, causes = _first_fit(record, options, on_step)
    errors = Errors(found, np.eye(8))
    if not causes:
        doubt = verdict.vagueness(errors) or verdict.swapping(found, guess, errors, known, on_step)
        causes = [doubt] if doubt else []
    has_large_residuals = verdict.has_large_residuals(found, guess.noise)
    rate, is_sure = verdict.wrong_rate(record, found.model, known)
    if rate and not causes and not has_large_residuals:
        (causes if is_sure else record.warnings).append(rate)
    length = errors.of(lambda model: np.array(implied_length(model, known)))
    # A ruler is seldom as exact as the motion, and must not pull the fit away from that.
    agrees = "l1" in known and abs(length.value - known["l1"]) < 4 * length.stderr + 1e-9
    if agrees and "g" in known and not causes:
        found, free = with_length_known(found, known["g"] / known["l1"], on_step)
        errors = Errors(found, free)
    elif "l1" in known and not (rate or causes):
        record.warnings.extend(verdict.changed_gravity(float(length.value), known))
    decay = energy_decay(found)
    friction, is_bad = verdict.wrong_friction(decay, found)
    if friction and not causes:
        (causes if is_bad or has_large_residuals else record.warnings).append(friction)
    if has_large_residuals and not causes:
        causes.append(
            f"the residuals are far above the noise, or many pieces do not fit; {verdict.SUSPECTS}"
        )
    if found.rms > max(3 * guess.noise, 0.005 * record.spread) and not (causes or friction):
        record.warnings.append(
            f"the residuals are {found.rms / guess.noise:.0f} times the noise, so the values may "
            f"be off by more than their errors; {verdict.SUSPECTS}"
        )
    arm_ratio = record.lengths and record.lengths[1] / record.lengths[0]
    pendulum, conflicts = pendulum_for(found.model, known, arm_ratio)
    record.warnings.extend(conflicts)
    predictions = predict(errors)
    return Findings(found, errors, decay, predictions, guess.noise, length, known, pendulum, causes)
