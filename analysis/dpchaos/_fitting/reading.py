"""Which columns of a table are the time and the motion, and the record that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, TypeAlias, cast

import numpy as np
import pandas as pd

from .._engine import InputError
from .._options import Flag
from .._results import Array, FilePath
from .clock import frames_from, in_trials, without_repeats, without_rounding
from .markers import arms_of, best_order
from .record import Record, in_free_motion, joined_records
from .table import ANGLES, FRAMES, SIDES, TIME, Column, Table

Source: TypeAlias = FilePath | pd.DataFrame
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
    since: Annotated[
        float | None, Flag("Leave out what comes before this time, in s", "S", float, ("--from",))
    ] = None
    until: Annotated[float | None, Flag("Leave out what comes after it", "S", float, ("--to",))] = (
        None
    )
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
    reverse: Annotated[bool, Flag("Count the second angle the other way round")] = False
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

    def is_about_angles(self) -> bool:
        return self.degrees or self.relative or self.reverse

    def to_angles(self) -> Array:
        """The matrix that turns a row of the two columns into the arms' angles."""
        matrix = np.diag([1, -1 if self.reverse else 1]) * (np.pi / 180 if self.degrees else 1)
        return np.asarray(matrix @ np.triu(np.ones((2, 2))) if self.relative else matrix)

    def check(self) -> None:
        has_markers = any(each is not None for each in (self.joint, self.tip, self.pivot))
        if has_markers and (self.angles or self.is_about_angles()):
            raise InputError(
                "--angles, --degrees, --relative and --reverse cannot go with --joint and --tip"
            )
        if has_markers and None in (self.joint, self.tip):
            raise InputError("markers need both --joint X,Y and --tip X,Y")
        if self.rate is not None and not 1e-3 <= self.rate <= 1e9:
            raise InputError(f"--rate must be from 0.001 to 1e9 frames a second, got {self.rate}")
        if not self.window()[0] < self.window()[1]:
            raise InputError("--from must be a time before that of --to")

    def window(self) -> tuple[float, float]:
        return (
            -np.inf if self.since is None else self.since,
            np.inf if self.until is None else self.until,
        )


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
    if len(xs) == len(ys) in (2, 3):
        if choices.is_about_angles():
            raise InputError(
                f"--degrees, --relative and --reverse are for angles, and "
                f"{table.source} has positions"
            )
        return [each for pair in zip(xs, ys, strict=True) for each in pair]
    flags = "--angles A,B or --joint X,Y --tip X,Y, with --pivot X,Y if that was tracked"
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


def _counts_frames(stamps: Array, clock: Column) -> bool:
    is_whole = not np.nanmax(stamps % 1) and np.nanmedian(abs(np.diff(stamps))) == 1
    return clock.base == "frame" or (not clock.base and is_whole)


def _time_by_clock(values: Array, clock: Column) -> Array:
    if _counts_frames(values[:, -1], clock):
        raise InputError(f"column {clock} counts frames; give their rate, with --rate HZ")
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
    is_overruled = not _counts_frames(stamps, clock) and abs(step * rate - 1) > _RATE_TOLERANCE
    return frames_from(stamps) / rate, [warning] if is_overruled else []


def _from_angles(time: Array, values: Array, columns: list[Column], choices: Choices) -> Record:
    if not choices.degrees and not np.nanmax(values % 1) and np.nanmax(abs(values)):
        raise InputError(
            "the angles are whole numbers, so they are not in radians; add --degrees or, if "
            "they are an encoder's counts, convert them first"
        )
    trial, file = np.zeros((2, time.size), int)
    words = f"angles in columns {columns[0]} and {columns[1]}"
    return Record(time, values @ choices.to_angles(), trial, file, words)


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
    trial, file = np.zeros((2, time.size), int)
    record = Record(time, angles, trial, file, words, lengths=lengths, doubts=doubts)
    return replace(record, is_in_metres=is_in_metres, suspicion=suspicion)


def _in_order(record: Record, table: Table) -> Record:
    """From a record that has every row of the table, in its order, and no trials yet."""
    timed = np.flatnonzero(np.isfinite(record.time))
    _check_count(timed.size, table)
    rows, trial = in_trials(record.time[timed])
    if trial[-1] > rows.size / _SHORTEST_TRIAL:
        raise InputError(
            f"the time in {table.source} goes back or leaps {trial[-1]} times; check --time, and "
            "sort the rows of each trial"
        )
    kept, times = [], []
    for own in np.split(timed[rows], np.flatnonzero(np.diff(trial)) + 1):
        new, time = without_repeats(without_rounding(record.time[own]), record.angles[own])
        kept.append(own[new])
        times.append(time)
    trial = np.repeat(np.arange(len(kept)), list(map(len, kept)))
    ordered = record.part(np.concatenate(kept))
    lost, repeated = record.time.size - rows.size, rows.size - trial.size
    return replace(ordered, time=np.concatenate(times), trial=trial, lost=lost, repeated=repeated)


def _seen_in_window(record: Record, table: Table, choices: Choices) -> Record:
    since, until = choices.window()
    inside, seen = (
        (since <= record.time) & (record.time <= until),
        np.isfinite(record.angles).all(axis=1),
    )
    _check_count(int(seen.sum()), table)
    if (count := (inside & seen).sum()) < LEAST_SAMPLES:
        raise InputError(
            f"--from and --to leave {count} frames of {table.source}, whose times go from "
            f"{round(record.time.min(), 9) + 0:g} to {record.time.max():g} s, "
            f"and a fit needs {LEAST_SAMPLES}"
        )
    return replace(record, lost=record.lost + int((inside & ~seen).sum())).part(inside & seen)


def _read(table: Table, choices: Choices) -> Record:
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
    return in_free_motion(_seen_in_window(_in_order(record, table), table, choices))


def sources_of(data: Source | Sequence[Source]) -> list[Source]:
    return list(data) if isinstance(data, list | tuple) else [cast(Source, data)]


def read_record(data: Source | Sequence[Source], choices: Choices) -> Record:
    choices.check()
    tables = [Table(each) for each in sources_of(data)]
    if not tables:
        raise InputError("a fit needs at least one record")
    return joined_records(
        [_read(each, choices) for each in tables], [each.source for each in tables]
    )
