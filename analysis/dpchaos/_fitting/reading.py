"""Which columns of a table are the time and the motion, and the record that they make."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._engine import InputError
from .._results import Array
from .markers import arms_of, best_order
from .record import Record
from .table import Column, Table

Pair = str | Sequence[str | int]
LEAST_SAMPLES = 60


@dataclass(frozen=True)
class Choices:
    """The options of `fit` that say how to read."""

    time: str | int | None = None
    rate: float | None = None
    angles: Pair | None = None
    degrees: bool = False
    relative: bool = False
    joint: Pair | None = None
    tip: Pair | None = None
    pivot: Pair | None = None

    def check(self) -> None:
        has_markers = any(each is not None for each in (self.joint, self.tip, self.pivot))
        if has_markers and (self.angles or self.degrees or self.relative):
            raise InputError("--angles, --degrees and --relative cannot go with --joint and --tip")
        if has_markers and None in (self.joint, self.tip):
            raise InputError("markers need both --joint X,Y and --tip X,Y")
        if self.rate is not None and not 0 < self.rate < np.inf:
            raise InputError(f"--rate must be a number of frames a second above 0, got {self.rate}")


def _pair(table: Table, given: Pair, flag: str) -> list[Column]:
    words = given.split(",") if isinstance(given, str) else list(given)
    if len(words) != 2:
        raise InputError(f"{flag} needs two columns, by name or number, as in {flag} 2,3")
    return [table.find(word, flag) for word in words]


def _named(table: Table, pattern: str) -> list[Column]:
    return [each for each in table.columns if re.fullmatch(pattern, each.name)]


def _ask_for(table: Table, what: str, flags: str) -> InputError:
    return InputError(
        f"cannot tell which columns of {table.path} hold {what}; give {flags}. "
        f"Its columns are {table.listing()}"
    )


def _motion_columns(table: Table, choices: Choices) -> list[Column]:
    """Two angles, or x and y of each marker."""
    flags = {
        "--angles": choices.angles,
        "--joint": choices.joint,
        "--tip": choices.tip,
        "--pivot": choices.pivot,
    }
    given = [
        each
        for flag, pair in flags.items()
        if pair is not None
        for each in _pair(table, pair, flag)
    ]
    if given:
        return given
    first, second, xs, ys = (_named(table, each) for each in ("theta1", "theta2", r"x\d?", r"y\d?"))
    if len(first) == len(second) == 1:
        return first + second
    if len(xs) == len(ys) in (2, 3) and not (choices.degrees or choices.relative):
        return [each for pair in zip(xs, ys, strict=True) for each in pair]
    raise _ask_for(
        table,
        "the motion of both arms",
        "--angles A,B or --joint X,Y --tip X,Y"
        + ", and --time COLUMN or --rate HZ"
        * (not (_named(table, "t|time") or choices.time or choices.rate)),
    )


def _last_digit(time: Array) -> float:
    """The unit that the times were rounded to, or 0."""
    units = 10.0 ** -np.arange(1, 10)
    return next(
        (each for each in units if np.allclose(time / each, np.round(time / each), 0, 1e-3)), 0
    )


def _frames_from(time: Array) -> Array:
    """Each row's frame. A clock at the wrong rate still shows the gaps and the trials."""
    step = abs(np.median(np.diff(time)))
    if not step > 3 * _last_digit(time):
        return np.arange(time.size)
    steps = np.diff(time) / step
    return np.concatenate([[0], np.cumsum(np.sign(steps) * np.maximum(abs(steps).round(), 1))])


def _without_rounding(time: Array) -> Array:
    """Even frames whose times were printed with few digits get their exact times back."""
    steps = np.diff(time)
    if time.size < 3:
        return time
    usual = steps[abs(steps - np.median(steps)) < 0.6 * np.median(steps)].mean()
    frames = np.concatenate([[0], np.cumsum(np.maximum(np.round(steps / usual), 1))])
    even = np.polynomial.Polynomial.fit(frames, time, 1)(frames)
    digit = _last_digit(time)
    return even if abs(even - time).max() < min(0.6 * digit, 0.3 * usual) + 1e-6 * usual else time


def _in_trials(time: Array) -> tuple[Array, Array]:
    """The rows to use, in order, and their trials. A new one begins where the time goes back."""
    rows = np.arange(time.size)
    if np.median(np.diff(time)) < 0:
        rows = rows[::-1]
    rows = rows[np.diff(time[rows], prepend=np.nan) != 0]
    return rows, np.cumsum(np.diff(time[rows], prepend=time[rows[0]]) < 0)


def _check_count(count: int, table: Table) -> None:
    if count < LEAST_SAMPLES:
        raise InputError(
            f"{table.path} has {count} rows with a time and both arms, and a fit needs "
            f"{LEAST_SAMPLES}"
        )


def read_record(path: Path, choices: Choices) -> Record:
    choices.check()
    table = Table(path)
    columns = _motion_columns(table, choices)
    clocks = (
        _named(table, "t|time") if choices.time is None else [table.find(choices.time, "--time")]
    )
    if len(clocks) != 1 and choices.rate is None:
        raise _ask_for(table, "the time", "--time COLUMN or --rate HZ")
    clock = clocks[:1] if len(clocks) == 1 else []
    if len({*columns, *(clock if choices.time else ())}) < len(columns) + bool(choices.time):
        raise InputError("a column is given twice; each can have only one meaning")
    clock = [each for each in clock if each not in columns]
    if not clock and choices.rate is None:
        raise _ask_for(table, "the time", "--time COLUMN or --rate HZ")
    values = table.read(columns + clock)
    _check_count(int(np.isfinite(values[:, : len(columns)]).all(axis=1).sum()), table)

    warnings = []
    if choices.rate is None:
        time = values[:, -1] * (clock[0].factor or 1)
        words = [f"time in column {clock[0]}"]
        has_moved = (abs(np.diff(values[:, :-1], axis=0)) > 0).any(axis=1)
        if np.mean((np.diff(time) == 0) & has_moved) > 0.02:
            raise InputError(
                f"many different frames have the same time in column {clock[0]}, which seems to "
                "be rounded; export more digits, or give --rate"
            )
    else:
        stamps = values[:, -1] if clock else np.arange(len(values))
        time = (_frames_from(stamps) if choices.time is None else stamps) / choices.rate
        words = [f"frames counted in column {clock[0]}"] if choices.time else []
        stated = np.nanmedian(np.diff(values[:, -1])) * (clock[0].factor or 1) if clock else np.nan
        if choices.time is None and abs(stated * choices.rate - 1) > 0.05:
            warnings.append(
                f"--rate overrules column {clock[0]}, which has {1 / stated:.4g} frames a second; "
                "one of the two is the wrong rate"
            )
        if choices.time is not None and not stated >= 0.99:
            raise InputError(
                f"with --rate, --time must count frames, but column {clock[0]} does not; leave "
                "out one of them"
            )

    doubts: tuple[Array, ...] = ()
    lengths, doubt = None, ""
    if len(columns) == 2:
        factors = [np.pi / 180 if choices.degrees else each.factor or 1 for each in columns]
        if factors == [1, 1] and not np.nanmax(values[:, :2] % 1) and np.nanmax(abs(values[:, :2])):
            raise InputError(
                "the angles are whole numbers, so they are not in radians; add --degrees or, if "
                "they are an encoder's counts, convert them first"
            )
        angles = values[:, :2] * factors
        angles = angles.cumsum(axis=1) if choices.relative else angles
        words += [f"angles in columns {columns[0]} and {columns[1]}"]
    else:
        positions = values[:, : len(columns)] * [each.factor or 1 for each in columns]
        markers = list((positions[:, ::2] + 1j * positions[:, 1::2]).T)
        # Some trackers write 0, 0 for a lost marker. A pivot may really be there.
        markers = [
            np.where((each == 0) & (np.mean(each == 0) < 0.5), np.nan, each) for each in markers
        ]
        is_named = choices.joint is not None or [each.name for each in columns[::2]] == ["x1", "x2"]
        order = tuple(range(len(markers))) if is_named else best_order(markers)
        if len(markers) == 2 and is_named and best_order(markers) != order:
            doubt = "the tip keeps nearer to a circle than the joint, so the two may be swapped"
        angles, lengths, doubts = arms_of(*(markers[i] for i in order))
        words += [
            f"{name} in columns {columns[2 * i]} and {columns[2 * i + 1]}"
            for name, i in zip(("joint", "tip", "pivot"), order, strict=False)
        ]

    timed = np.flatnonzero(np.isfinite(time))
    _check_count(timed.size, table)
    rows, trial = _in_trials(time[timed])
    rows = timed[rows]
    time = np.concatenate(
        [
            _without_rounding(each)
            for each in np.split(time[rows], np.flatnonzero(np.diff(trial)) + 1)
        ]
    )
    seen = np.isfinite(angles[rows]).all(axis=1)
    _check_count(int(seen.sum()), table)
    if trial[-1] > rows.size / 20:
        raise InputError(
            f"the time in {table.path} goes back {trial[-1]} times; check --time, and sort the "
            "rows of each trial"
        )
    return Record(
        time[seen],
        angles[rows[seen]],
        trial[seen],
        "; ".join(words),
        len(values) - int(seen.sum()),
        lengths,
        all(each.factor for each in columns),
        tuple(each[rows[seen]] for each in doubts),
        warnings,
        doubt,
    )
