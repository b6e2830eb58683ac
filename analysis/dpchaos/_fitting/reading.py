"""Which columns of a table are the time and the motion, and the record that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import pandas as pd

from .._engine import InputError
from .._options import Flag
from .._results import Array, FilePath
from .clock import frames_from, in_trials, without_rounding
from .markers import arms_of, best_order
from .record import Record
from .table import ANGLES, FRAMES, SIDES, TIME, Column, Table

Pair = str | Sequence[str | int]
LEAST_SAMPLES = 60
_SHORTEST_TRIAL = 20  # Frames, on average.
_MOST_REPEATED_TIMES = 0.02  # As a share of the frames.
_RATE_TOLERANCE = 0.05  # Between --rate and the file's own clock.


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The options of `fit` that say how to read."""

    time: Annotated[
        str | int | None,
        Flag(
            "The column of times, in seconds; with rate, in frames",
            "COLUMN",
            heading="the time (default: the column t or time)",
        ),
    ] = None
    rate: Annotated[float | None, Flag("Frames a second", "HZ", float)] = None
    angles: Annotated[
        Pair | None,
        Flag(
            "The columns of both arms' angles, from any zero, as in 2,3",
            "A,B",
            heading="angles (default: the columns theta1 and theta2)",
        ),
    ] = None
    degrees: Annotated[bool, Flag("Read the angles as degrees")] = False
    relative: Annotated[bool, Flag("Count the second angle from the direction of arm 1")] = False
    joint: Annotated[
        Pair | None,
        Flag(
            "The columns of the marker between the arms",
            "X,Y",
            heading="or markers (default: the pairs of columns x and y)",
        ),
    ] = None
    tip: Annotated[Pair | None, Flag("Those of a marker on arm 2", "X,Y")] = None
    pivot: Annotated[Pair | None, Flag("By default, it is found from the joint's path", "X,Y")] = (
        None
    )

    def check(self) -> None:
        has_markers = any(each is not None for each in (self.joint, self.tip, self.pivot))
        if has_markers and (self.angles or self.degrees or self.relative):
            raise InputError("--angles, --degrees and --relative cannot go with --joint and --tip")
        if has_markers and None in (self.joint, self.tip):
            raise InputError("markers need both --joint X,Y and --tip X,Y")
        if self.rate is not None and not 1e-3 <= self.rate <= 1e9:
            raise InputError(f"--rate must be from 0.001 to 1e9 frames a second, got {self.rate}")


def _pair(table: Table, given: Pair, flag: str) -> list[Column]:
    words = given.split(",") if isinstance(given, str) else list(given)
    if len(words) != 2:
        raise InputError(f"{flag} needs two columns, by name or number, as in {flag} 2,3")
    return [table.find(word, flag) for word in words]


def _ask_for(table: Table, what: str, flags: str) -> InputError:
    return InputError(
        f"cannot tell which columns of {table.source} hold {what}; give {flags}. "
        f"Its columns are {table.listing()}"
    )


def _motion_columns(table: Table, choices: Choices) -> list[Column]:
    """Two angles, or x and y of each marker."""
    pairs = choices.angles, choices.joint, choices.tip, choices.pivot
    given = []
    for flag, pair in zip(("--angles", "--joint", "--tip", "--pivot"), pairs, strict=True):
        given += [] if pair is None else _pair(table, pair, flag)
    if given:
        return given
    first, second, xs, ys = map(table.named, (*ANGLES, *SIDES))
    if len(first) == len(second) == 1:
        return first + second
    if len(xs) == len(ys) in (2, 3) and not (choices.degrees or choices.relative):
        return [each for pair in zip(xs, ys, strict=True) for each in pair]
    flags = "--angles A,B or --joint X,Y --tip X,Y"
    if not (table.named(TIME) or choices.time or choices.rate):
        flags += ", and --time COLUMN or --rate HZ"
    raise _ask_for(table, "the motion of both arms", flags)


def _check_count(count: int, table: Table) -> None:
    if count < LEAST_SAMPLES:
        raise InputError(
            f"{table.source} has {count} rows with a time and both arms, and a fit needs "
            f"{LEAST_SAMPLES}"
        )


def _clocks_among(table: Table, motion: list[Column]) -> list[Column]:
    """Those of tracks that each have their own time."""
    clocks = table.named(TIME)
    return [each for each in clocks if min(motion) < each < max(motion) and each not in motion]


def _clock_column(table: Table, choices: Choices, motion: list[Column]) -> Column | None:
    """None if the rate alone gives the time."""
    given = [] if choices.time is None else [table.find(choices.time, "--time")]
    if len({*motion, *given}) < len(motion) + len(given):
        raise InputError("a column is given twice; each can have only one meaning")
    clocks = given or table.named(TIME) or (table.named(FRAMES) if choices.rate else [])
    if len(clocks) > 1:
        clocks = [each for each in clocks if each not in _clocks_among(table, motion)]
    if len(clocks) == 1 and clocks[0] not in motion:
        if clocks[0].base == "frame" and choices.rate is None:
            raise InputError(f"column {clocks[0]} counts frames; give their rate, with --rate HZ")
        return clocks[0]
    if choices.rate is None:
        raise _ask_for(table, "the time", "--time COLUMN or --rate HZ")
    return None


def _values(table: Table, choices: Choices, motion: list[Column], clock: Column | None) -> Array:
    """The motion in rad, or in m if it has units, and last any clock. Flags overrule headings."""
    if len(motion) == 2:
        bases = ["" if choices.degrees else "rad"] * 2
    else:
        bases = ["px" if any(each.base == "px" for each in motion) else "m"] * len(motion)
    if clock is None:
        return table.read(motion, bases)
    is_in_seconds = choices.rate is None or (clock.base == "s" and choices.time is None)
    clocks = [clock, *_clocks_among(table, motion)]
    values = table.read(motion + clocks, bases + ["s" if is_in_seconds else ""] * len(clocks))
    if (abs(np.diff(values[:, len(motion) :])) > 0).any():
        raise InputError(
            f"the times in columns {clock} and {clocks[-1]} differ, so a row is not one frame; "
            "export the tracks together"
        )
    return values[:, : len(motion) + 1]


def _time_by_clock(values: Array, clock: Column) -> Array:
    has_moved = (abs(np.diff(values[:, :-1], axis=0)) > 0).any(axis=1)
    if np.mean((np.diff(values[:, -1]) == 0) & has_moved) > _MOST_REPEATED_TIMES:
        raise InputError(
            f"many different frames have the same time in column {clock}, which seems to "
            "be rounded; export more digits, or give --rate"
        )
    return values[:, -1]


def _time_by_rate(
    values: Array, clock: Column | None, rate: float, counts_frames: bool
) -> tuple[Array, list[str]]:
    """Also gives the warnings."""
    if clock is None:
        return np.arange(len(values)) / rate, []
    stamps = values[:, -1]
    step = np.nanmedian(np.diff(stamps))
    if counts_frames:
        if not step >= 0.99 or clock.base == "s":
            raise InputError(
                f"with --rate, --time must count frames, but column {clock} does not; leave "
                "out one of them"
            )
        return stamps / rate, []
    warning = (
        f"--rate overrules column {clock}, which has {1 / step:.4g} frames a second; "
        "one of the two is the wrong rate"
    )
    is_overruled = clock.base != "frame" and abs(step * rate - 1) > _RATE_TOLERANCE
    return frames_from(stamps) / rate, [warning] if is_overruled else []


def _from_angles(time: Array, values: Array, columns: list[Column], choices: Choices) -> Record:
    if not choices.degrees and not np.nanmax(values % 1) and np.nanmax(abs(values)):
        raise InputError(
            "the angles are whole numbers, so they are not in radians; add --degrees or, if "
            "they are an encoder's counts, convert them first"
        )
    angles = np.radians(values) if choices.degrees else values
    words = f"angles in columns {columns[0]} and {columns[1]}"
    return Record(
        time, angles.cumsum(axis=1) if choices.relative else angles, np.zeros(time.size, int), words
    )


def _from_markers(time: Array, values: Array, columns: list[Column], choices: Choices) -> Record:
    markers = list((values[:, ::2] + 1j * values[:, 1::2]).T)
    # Some trackers write 0, 0 for a lost marker. A pivot may really be there.
    markers = [np.where((each == 0) & (np.mean(each == 0) < 0.5), np.nan, each) for each in markers]
    is_named = choices.joint is not None or [each.name[-1:] for each in columns[::2]] == ["1", "2"]
    order = tuple(range(len(markers))) if is_named else best_order(markers)
    suspicion = ""
    if len(markers) == 2 and is_named and best_order(markers) != order:
        suspicion = "the tip keeps nearer to a circle than the joint, so the two may be swapped"
    angles, lengths, doubts = arms_of(*(markers[i] for i in order))
    words = "; ".join(
        f"{name} in columns {columns[2 * i]} and {columns[2 * i + 1]}"
        for name, i in zip(("joint", "tip", "pivot"), order, strict=False)
    )
    is_in_metres = all(each.base == "m" for each in columns)
    return Record(
        time,
        angles,
        np.zeros(time.size, int),
        words,
        0,
        lengths,
        is_in_metres,
        doubts,
        [],
        suspicion,
    )


def _without_lost_frames(record: Record, table: Table) -> Record:
    """From a record that has every row of the table, in its order, and no trials yet."""
    timed = np.flatnonzero(np.isfinite(record.time))
    _check_count(timed.size, table)
    rows, trial = in_trials(record.time[timed])
    rows = timed[rows]
    trials = np.split(record.time[rows], np.flatnonzero(np.diff(trial)) + 1)
    time = np.concatenate([without_rounding(each) for each in trials])
    seen = np.isfinite(record.angles[rows]).all(axis=1)
    _check_count(int(seen.sum()), table)
    if trial[-1] > rows.size / _SHORTEST_TRIAL:
        raise InputError(
            f"the time in {table.source} goes back {trial[-1]} times; check --time, and sort the "
            "rows of each trial"
        )
    lost = record.time.size - int(seen.sum())
    return replace(record.part(rows), time=time, trial=trial, lost=lost).part(np.flatnonzero(seen))


def read_record(data: FilePath | pd.DataFrame, choices: Choices) -> Record:
    choices.check()
    table = Table(data)
    columns = _motion_columns(table, choices)
    clock = _clock_column(table, choices, columns)
    values = _values(table, choices, columns, clock)
    motion = values[:, : len(columns)]
    _check_count(int(np.isfinite(motion).all(axis=1).sum()), table)
    warnings: list[str] = []
    if choices.rate is None:
        assert clock is not None
        time, words = _time_by_clock(values, clock), f"time in column {clock}; "
    else:
        counts = choices.time is not None or clock in table.named(FRAMES)
        time, warnings = _time_by_rate(values, clock, choices.rate, counts)
        words = f"frames counted in column {clock}; " if counts else ""
    record = (_from_angles if len(columns) == 2 else _from_markers)(time, motion, columns, choices)
    record = replace(record, words=words + record.words, warnings=warnings)
    return _without_lost_frames(record, table)
