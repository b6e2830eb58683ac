"""Whether a fit is poor, and its likely cause."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np

from .._results import Array
from .._words import joined
from .decay import Decay
from .errors import Errors
from .guess import Guess, Unusable, first_guess
from .known import Known, implied_length
from .model import KINDS, REACH, STANDARD_GRAVITY, ZEROS, B, C, P, Q, mode_frequencies
from .reading import Choices
from .record import Record
from .shooting import OnStep, shoot, usual_piece
from .solution import Freedom, Solution

_TRIAL_SAMPLES = 6000  # That another reading of the angles is tried on.
_FEWEST_FRAMES = 5  # In a period of the typical motion.
_ENERGY_FACTOR = 1.5  # By which the model's energy may be off.
_LEAST_ENERGY = 0.003  # Of the first. Below it, the factor says nothing.
_MISTAKES = {  # What is wrong if a flag is missing, and if it is given wrongly.
    "degrees": ("the angles are in degrees, and not in radians", "the angles are in radians"),
    "relative": (
        "the second angle is relative to arm 1",
        "the second angle is not relative to arm 1",
    ),
    "reverse": (
        "the second angle counts the other way round",
        "both angles count the same way round",
    ),
}


def _other_readings(choices: Choices) -> Iterator[tuple[str, Array]]:
    """The usual mistakes, each with the matrix that would undo it."""
    as_given = np.linalg.inv(choices.to_angles())
    for degrees, relative, reverse, is_swapped in product((False, True), repeat=4):
        other = replace(choices, degrees=degrees, relative=relative, reverse=reverse)
        words = [
            f"{causes[was]}; {'leave out' if was else 'add'} --{flag}"
            for flag, causes in _MISTAKES.items()
            if (was := getattr(choices, flag)) != getattr(other, flag)
        ]
        words += ["the two columns are swapped; give --angles in the other order"] * is_swapped
        # Angles from the vertical fit in either order, which `swapping` looks into.
        if 0 < len(words) < 3 and (relative or not is_swapped):
            order = np.eye(2)[:: -1 if is_swapped else 1]
            yield joined(*words, by=", and "), as_given @ order @ other.to_angles()


def _badness(found: Solution) -> float:
    """Its residuals, relative to the size of the motion within the pieces."""
    motion = np.nan_to_num(found.states[:, :-1, :2]).std(axis=1)
    return float(np.percentile(found.piece_rms, 75) / (np.minimum(motion, 1).mean() + 1e-300))


def misreading(record: Record, choices: Choices, found: Solution | None, on_step: OnStep) -> str:
    """The mistake whose undoing gives a good fit, and a clearly better one, if there is one."""
    if record.lengths:
        return record.suspicion if found is None or _badness(found) > 0.02 else ""
    record = record.part(slice(_TRIAL_SAMPLES))
    guesses: list[tuple[str, Record, Guess]] = []
    for words, matrix in [("", np.eye(2)), *_other_readings(choices)]:
        other = replace(record, angles=record.angles @ matrix)
        # Any motion can be shrunk until it looks linear.
        if abs(np.linalg.det(matrix)) < 0.5 and np.ptp(record.angles, axis=0).max() < 2 * np.pi:
            continue
        with suppress(Unusable):
            guesses.append((words, other, first_guess(other)))
    guesses.sort(key=lambda each: each[2].misfit)
    least = 0.05 if found is None else min(0.7 * _badness(found), 0.05)
    best = ""
    for words, other, guess in guesses[: 2 if found is None or _badness(found) > 0.02 else 1]:
        with suppress(Unusable):
            length = found.pieces.length if found else usual_piece(other, guess)
            tried = shoot(other, guess, length, Freedom(list(KINDS)), on_step) if words else None
            if tried and _badness(tried) < least and not has_large_residuals(tried, guess.noise):
                best, least = words, 0.7 * _badness(tried)
    return best


def coarseness(record: Record, guess: Guess | None) -> str:
    """Why the record's frames are too far apart, if they are."""
    steps = np.diff(record.angles, axis=0)[np.diff(record.time) < 1.5 * record.step]
    turns = abs(np.angle(np.exp(1j * steps))).max(axis=1)
    turn = float(np.percentile(turns, 95)) if turns.size else 0
    frames = 2 * np.pi / (guess.pace * record.step) if guess else np.inf
    if turn < 1 and frames > _FEWEST_FRAMES:
        return ""
    evidence = f"an arm often turns by {turn:.2g} rad or more between two"
    evidence = evidence if turn >= 1 else f"a swing has only {frames:.2g}"
    return (
        f"the record is too coarse: it has {1 / record.step:.3g} frames a second, and {evidence}; "
        "film it at a higher rate, or use a gentler swing"
    )


def has_large_residuals(found: Solution, noise: float) -> bool:
    return found.rms > 2 * noise + 0.015 * found.pieces.record.spread or found.is_good.mean() < 0.7


def _in_order(model: Array) -> float:
    """It is above 1 unless arm 1 has a counterweight, and never so if the arms are swapped."""
    return float(model[P] * model[B] / (model[C] * model[Q]))


def swapping(found: Solution, guess: Guess, errors: Errors, known: Known, on_step: OnStep) -> str:
    """The equations are the same for swapped arms, but for friction. The pendulum is then odd."""
    record, model = found.pieces.record, found.model
    other = np.r_[np.zeros(REACH), 1, model[ZEROS].reshape(-1, 2)[:, ::-1].ravel()]
    other[: Q + 1] = np.array([1, model[C], model[Q], model[P]]) / model[B]
    order = errors.of(lambda each: np.array(_in_order(each)))
    if record.lengths or known.get("com1", 1) <= 0 or model[P] <= 0:
        return ""
    if order.value > min(1.004 + 3 * order.stderr, 1.1) or _in_order(other) <= order.value:
        return ""
    with suppress(Unusable):
        exchanged = replace(guess, model=other, states=guess.states[:, [1, 0, 3, 2]])
        swapped = replace(record, angles=record.angles[:, ::-1])
        ratio = (
            shoot(swapped, exchanged, found.pieces.length, errors.freedom, on_step).rms / found.rms
        )
        chi_squared_lost = (ratio**2 - 1) * 2 * found.used.sum()
        if chi_squared_lost > 25 and ratio > 1.02:
            return ""
    return (
        "the two columns seem to be swapped: arm 1 would need a counterweight; give "
        "--angles in the other order or, if it has one, a com1 below 0 in --config"
    )


def wrong_rate(record: Record, model: Array, known: Known) -> tuple[str, bool]:
    """A wrong rate fits as well, but implies another length. Also gives whether it is sure."""
    implied = implied_length(model, known)
    tracked = record.lengths[0] if record.lengths else 0
    length = known.get("l1", tracked if record.is_in_metres or 0.02 < tracked < 3 else None)
    g = known.get("g", STANDARD_GRAVITY)
    words = f"with g = {g:g} m/s^2 the motion needs an arm 1 of {implied:.3g} m"
    if length is None:
        if 0.01 < implied < 10:
            return "", False
        for unit, per_second in (("ms", 1000), ("us", 1_000_000)):
            if 0.01 < implied / per_second**2 < 10:
                advice = (
                    f'head its column "t ({unit})", or give it as --time with --rate {per_second}'
                )
                return f"the unit of time seems to be {unit}: {advice}", True
        return f"the rate or the unit of time is probably wrong: {words}", True
    if abs(np.log(implied / length)) < 0.06:
        return "", False
    if "l1" in known and min(abs(np.log(each * implied / length)) for each in (100, 1000)) < 0.06:
        return f"the known lengths must be in m: {words}, and not {length:.3g} m", True
    rate = np.sqrt(implied / length) / record.step
    is_sure = "l1" in known or record.is_in_metres
    return (
        f"{'' if is_sure else 'if the positions are in metres, '}the rate is probably wrong: "
        f"{words}, and not {length:.3g} m, which would go with {rate:.3g} frames a second and not "
        f"{1 / record.step:.3g}",
        is_sure,
    )


def changed_gravity(implied: float, known: Known) -> list[str]:
    """The config keeps a known l1, so its g takes up the difference from the implied length."""
    ratio = known["l1"] / implied
    if "g" not in known and abs(ratio - 1) < 0.01:
        return []
    return [
        f"the motion needs an arm 1 of {implied:.5g} m, and not {known['l1']:g} m; the fit follows "
        f"the motion, so the config has g = {known.get('g', STANDARD_GRAVITY) * ratio:.5g} m/s^2"
    ]


def driving(decay: Decay, found: Solution) -> str:
    """For a fit with large residuals, whose energies are rough."""
    first, last = (np.nanmedian(each) for each in np.array_split(decay.measured, 3)[::2])
    if np.ptp(found.pieces.record.trial) > 0 or not last > 1.2 * first:
        return ""
    return (
        "the energy rises, so something drives the pendulum; fit a free swing, with --from and "
        "--to if the record has one"
    )


def wrong_decay(decay: Decay, tried: Sequence[str]) -> str:
    nearest = np.clip(decay.measured, decay.least, decay.most)
    misses = abs(np.log((nearest + _LEAST_ENERGY) / (decay.measured + _LEAST_ENERGY)))
    # A single piece may be off.
    if not np.nanpercentile(misses, 90) > np.log(_ENERGY_FACTOR):
        return ""
    worst = np.nanargmax(misses)
    words = (
        f"the model loses its energy unlike the real pendulum: after "
        f"{decay.time[worst] - decay.chain_began[worst]:.3g} s it has "
        f"{decay.modelled[worst]:.2%} of the first, and the record has {decay.measured[worst]:.2%}"
    )
    return words + ("" if set(tried) == set(KINDS) else "; leave out --friction")


def vagueness(errors: Errors) -> str:
    ratios = errors.of(lambda model: np.concatenate([model[[B, C, Q]], mode_frequencies(model)]))
    if np.max(ratios.stderr / ratios.value) < 0.1:
        return ""
    return (
        "the record does not determine the pendulum; film a longer and larger swing, in which "
        "the arms move differently"
    )
