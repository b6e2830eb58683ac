"""A tracker's or a logger's file, as named columns. The engine's reader of tables does the work."""

import mimetypes
import re
from collections.abc import Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._engine import InputError, TextTable, column_name, read_text_file
from .._results import Array, FilePath
from .._words import joined

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
# The names that need no flag, without their units, spaces and capitals.
TIME = "t|time"
ANGLES = ("(theta|angle)1", "(theta|angle)2")
_MARKER = r"(point|marker|mass|bob|p|m)?\d|pivot|joint|tip"
SIDES = tuple(rf"{side}([m.]?\d?|{_MARKER})|({_MARKER})\.?{side}" for side in "xy")
FRAMES = "frames?"


class Column(NamedTuple):
    number: int  # From 1.
    heading: str  # As in the file; it may be empty.
    name: str
    track: str  # The name above it, where a file has several tracks.
    base: str  # The unit that its own converts to, or empty if it has none that is known.

    def __str__(self) -> str:
        words = joined(self.track, self.heading, by=".")
        return f"{self.number} ({words!r})" if words else str(self.number)


def _as_text(frame: pd.DataFrame) -> bytes:
    frame = frame.reset_index(drop=frame.index.name is None)
    frame = frame.apply(lambda each: each.dt.total_seconds() if each.dtype.kind == "m" else each)
    # Labels that are numbers would pass for a first row.
    return bytes(frame.to_csv(index=False, header=frame.columns.dtype.kind not in "iuf").encode())


def _refuse_videos(path: Path) -> None:
    if path.suffix.lower() in (".trk", ".trz"):
        raise InputError(
            f"{path} is one of Tracker's own files; in Tracker, export both tracks with "
            "File > Export > Data"
        )
    if (mimetypes.guess_type(path)[0] or "").startswith("video/"):
        raise InputError(
            f"{path} is a video; follow its two markers in a program such as Tracker, "
            "and fit the table that it exports"
        )


class Table:
    """Raises InputError, with the row where there is one."""

    def __init__(self, data: FilePath | pd.DataFrame) -> None:
        if isinstance(data, pd.DataFrame):
            self.source, text = "the DataFrame", _as_text(data)
        elif isinstance(data, str | PathLike):
            _refuse_videos(Path(data))
            self.source, text = fspath(data), read_text_file(data, MOST_BYTES)
        else:
            raise InputError(f"a record is a file or a DataFrame, got {type(data).__name__}")
        known = re.compile("|".join((TIME, *ANGLES, *SIDES)))
        self._table = TextTable(text, self.source, known.fullmatch, 2)
        self.columns = [Column(i + 1, *each) for i, each in enumerate(self._table.columns())]
        if not self.columns:
            raise InputError(f"{self.source} has no rows of numbers in its first 500 lines")

    def listing(self) -> str:
        if misfit := self._table.misfit():
            return f"1 to {len(self.columns)}, with no names, because {misfit}"
        return ", ".join(map(str, self.columns[:30])) + (", ..." if self.columns[30:] else "")

    def named(self, pattern: str) -> list[Column]:
        return [each for each in self.columns if re.fullmatch(pattern, each.name)]

    def find(self, given: str | int, flag: str) -> Column:
        word = str(given).strip()
        if word.isdecimal() and 1 <= int(word) <= len(self.columns):
            return self.columns[int(word) - 1]
        found = [
            each for each in self.columns if word in (each.heading, f"{each.track}.{each.heading}")
        ]
        found = found or [each for each in self.columns if each.name == column_name(word)]
        if len(found) != 1:
            cause = "more than one column" if found else "no column"
            raise InputError(
                f"{flag}: {self.source} has {cause} {word!r}; give a number from its columns: "
                f"{self.listing()}"
            )
        return found[0]

    def read(self, columns: Sequence[Column], bases: Sequence[str]) -> Array:
        """Each in its base unit or, for "", as it is written. An empty cell is NaN."""
        wanted = [(each.number - 1, base) for each, base in zip(columns, bases, strict=True)]
        return np.frombuffer(self._table.read(wanted, MOST_ROWS)).reshape(-1, len(wanted))
