"""From a record of measured motion to its pendulum, and how long that predicts the motion."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Annotated

import numpy as np
import xarray as xr

from .._engine import Content, Destination, InputError, with_ending
from .._options import Flag, Names, Working, as_list, items, output_flag, takes
from .._results import ConfigSource, FilePath, progress_bar
from .._studies.files import write_whole
from . import verdict
from .decay import energy_decay
from .errors import Errors
from .findings import Findings
from .guess import Guess, Unusable, first_guess
from .known import Known, implied_length, known_reach, pendulum_for, read_known
from .model import KINDS
from .pieces import LEAST_IN_PIECE
from .prediction import predict
from .reading import Choices, Source, read_record, sources_of
from .record import Record
from .report import config_text
from .result import dataset
from .shooting import OnStep, best_shot, constrained, lengthened, usual_piece
from .solution import Freedom, Solution

__all__ = ["FitOptions", "fit", "sources_of"]


@dataclass(frozen=True)
class FitOptions(Choices, Working):
    data: Annotated[
        Source | Sequence[Source],
        Flag(
            "A table with a row for each frame, or several of one pendulum",
            "DATA",
            Path,
            repeats=True,
        ),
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
    friction: Annotated[
        Names,
        Flag(
            "The kinds of friction to fit, of viscous, dry and air, or none. By default, those "
            "that the record supports",
            "KINDS",
            items,
        ),
    ] = None

    def kinds(self) -> list[str] | None:
        given = [word.strip() for each in as_list(self.friction) for word in each.split(",")]
        if unknown := [each for each in given if each not in (*KINDS, "none")]:
            raise InputError(f"--friction takes viscous, dry, air or none, got {unknown[0]!r}")
        return [each for each in KINDS if each in given] if given else None


@takes(FitOptions)
def fit(options: FitOptions) -> xr.Dataset:
    """Fits a pendulum to measured free motion, and tests it on motion that it was not fitted to.

    `data` is a text file, a DataFrame or a list of those, and a column is a name or a number from
    1. The result's attribute `summary` says what was found, and `config` is YAML of the pendulum,
    which `run` takes. `plot` and `animate` draw it. A poor fit gives a warning and a `fit_verdict`
    of 1, and its numbers and its pendulum are withheld. Data that cannot be read, or allow no fit,
    raise InputError.
    """
    data, config, output, force = options.data, options.config, options.output, options.force
    known, kinds = read_known(config), options.kinds()
    inputs = [each for each in (*sources_of(data), config) if isinstance(each, str | PathLike)]
    if output is not None:
        result_file = Destination(output, Content.result, inputs, force)
        config_file = Destination(with_ending(output, ".yaml"), Content.config, inputs, force)
    began = perf_counter()
    with np.errstate(all="ignore"):  # NaN marks lost frames, and wild trial models overflow.
        record = read_record(data, options)
        with progress_bar(None, options.progress, "fitting: step {n}, {elapsed}") as bar:
            findings = _investigate(record, options, known, kinds, bar.update)
        text = config_text(findings)
        result = dataset(findings, text, perf_counter() - began)
    for words in record.warnings + [f"the fit is poor, because {each}" for each in findings.causes]:
        warnings.warn(words, stacklevel=3)

    def write_both(partial: Path) -> None:
        partial.write_text(text, "utf-8")
        write_whole(result_file, result)

    if output is not None and findings.causes:
        write_whole(result_file, result)
    elif output is not None:
        config_file.publish(write_both)
    return result


def _first_fit(
    record: Record, options: FitOptions, freedom: Freedom, on_step: OnStep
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
        found = best_shot(record, guess, piece or usual_piece(record, guess), freedom, on_step)
    except Unusable as error:
        obstacle = str(error)
    mistake = verdict.misreading(record, options, found, on_step)
    coarse = verdict.coarseness(record, guess)
    if guess is None or found is None:
        raise InputError(f"any fit would be poor, because {mistake or coarse or obstacle}")
    if coarse and verdict.has_large_residuals(found, min(guess.noise, 0.015)):
        raise InputError(f"any fit would be poor, because {mistake or coarse}")
    return guess, found, [mistake] if mistake else []


def _doubts(
    found: Solution, guess: Guess, freedom: Freedom, known: Known, on_step: OnStep
) -> list[str]:
    """Why a fit is poor although its record was read rightly. Adds to the record's warnings."""
    if verdict.has_large_residuals(found, guess.noise):
        unexplained = (
            "the residuals are far above the noise, or many pieces do not fit; if only a part "
            "of the record is a free swing, choose it with --from and --to"
        )
        return [verdict.driving(energy_decay(found), found) or unexplained]
    errors, record = Errors(found, freedom._replace(knows_reach=True)), found.pieces.record
    if doubt := verdict.vagueness(errors) or verdict.swapping(found, guess, errors, known, on_step):
        return [doubt]
    rate, is_sure = verdict.wrong_rate(record, found.model, known)
    if rate and not is_sure:
        record.warnings.append(rate)
    return [rate] if is_sure else []


def _investigate(
    record: Record, options: FitOptions, known: Known, chosen: list[str] | None, on_step: OnStep
) -> Findings:
    """Adds to the record's warnings. `chosen` has the kinds of friction that the user asks for."""
    freedom = Freedom(
        list(KINDS) if chosen is None else chosen, bool("l2" in known or record.lengths)
    )
    guess, found, causes = _first_fit(record, options, freedom, on_step)
    causes = causes or _doubts(found, guess, freedom, known, on_step)

    def refitted(to: Freedom) -> Solution:
        return constrained(found, to, known_reach(found.model, known, record.lengths), on_step)

    if not causes:
        if options.piece is None:
            found = lengthened(found, freedom._replace(knows_reach=True), on_step)
        found = refitted(freedom)
    errors = Errors(found, freedom)
    length = errors.of(lambda model: np.array(implied_length(model, known)))
    kinds = errors.supported_kinds() if chosen is None else chosen
    if not causes:
        # A ruler is seldom as exact as the motion, and must not pull the fit away from that.
        agrees = "l1" in known and abs(length.value - known["l1"]) < 4 * length.stderr + 1e-9
        if agrees and "g" in known:
            freedom = freedom._replace(q_over_c=known["g"] / known["l1"])
        elif "l1" in known:
            record.warnings.extend(verdict.changed_gravity(float(length.value), known))
        found = refitted(freedom._replace(kinds=kinds))
        errors = Errors(found, freedom)
    decay = energy_decay(found)
    if not causes and (mismatch := verdict.wrong_decay(decay, freedom.kinds)):
        causes = [mismatch]
    pendulum, conflicts = pendulum_for(found.model, known)
    record.warnings.extend([] if causes else conflicts)
    predictions = predict(errors, kinds)
    return Findings(
        found, errors, kinds, decay, predictions, guess.noise, length, known, pendulum, causes
    )
