"""A tracker's or a logger's text file, as named columns of numbers."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .._engine import InputError
from .._results import Array

MOST_BYTES = 200_000_000
MOST_ROWS = 1_000_000
_SEPARATORS = ("\t", ";", ",", "|", " ")
_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+−]?\d+)?")
_NO_VALUE = ("", "nan", "na", "n/a", "#n/a", "-", "--", "null", "none")
_UNITS = {"s": 1, "sec": 1, "seconds": 1, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "min": 60}
_UNITS |= {"rad": 1, "deg": np.pi / 180, "degrees": np.pi / 180, "°": np.pi / 180}
_UNITS |= {"m": 1, "cm": 1e-2, "mm": 1e-3}


@dataclass(frozen=True)
class Column:
    number: int  # From 1.
    heading: str  # As in the file; it may be empty.
    track: str = ""  # The name above it, where a file has several tracks.

    @property
    def name(self) -> str:
        """Without its units, its source and its spelling: "VideoAnalysis: X 2 (m)" is "x2"."""
        bare = re.sub(r"^.*: |\s*[(\[].*[)\]]$", "", self.heading).lower().replace("θ", "theta")
        return re.sub(r"[\s_{}]", "", bare)

    @property
    def factor(self) -> float | None:
        """To s, rad or m, if the heading has such units."""
        units = re.search(r"[(\[]\s*(.*?)\s*[)\]]$", self.heading)
        return _UNITS.get(units[1].lower()) if units else None

    def __str__(self) -> str:
        words = ".".join(filter(None, (self.track, self.heading)))
        return f"{self.number} ({words!r})" if words else str(self.number)


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return re.findall(r'"[^"]*"|\S+(?: +[(\[]\S*[)\]])?', line.lstrip("#%"))
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]


def _numbers_less_words(cells: list[str]) -> int:
    return sum(
        1 if _NUMBER.fullmatch(cell) else -1 for cell in cells if cell.lower() not in _NO_VALUE
    )


def _is_data(cells: list[str]) -> bool:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= 2


def _filled_length(cells: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(cells) if cell), default=0)


def _is_of_units(cells: list[str]) -> bool:
    known = sum(cell.strip("()[]").lower() in (*_UNITS, "px", "pixels", "-") for cell in cells)
    return known > 1 or all(cell[0] + cell[-1] in ("()", "[]") for cell in cells if cell)


def _columns(above: list[list[str]], width: int) -> list[Column]:
    """From the rows above the numbers: perhaps the tracks' names, the headings, perhaps units."""
    rows = [[cell.strip('"#% ') for cell in row] + [""] * width for row in above if any(row)]
    rows = [row for row in rows if not any(map(_NUMBER.fullmatch, row))]
    units = [""] * width
    if len(rows) > 1 and _is_of_units(rows[-1]):
        units = [f" ({cell.strip('()[]')})" * bool(cell.strip("()[]-")) for cell in rows.pop()]
    if not rows or sum(map(bool, rows[-1])) < 2:
        return [Column(i + 1, "") for i in range(width)]
    headings = rows[-1][:width]
    has_tracks = len(rows) > 1 and max(Counter(filter(None, headings)).values()) > 1
    tracks = pd.Series(rows[-2][:width] if has_tracks else [""] * width).replace("", None).ffill()
    return [
        Column(i + 1, heading + unit, track)
        for i, (heading, unit, track) in enumerate(
            zip(headings, units, tracks.fillna(""), strict=False)
        )
    ]


class Table:
    """Raises InputError, with the line where there is one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            if path.stat().st_size > MOST_BYTES:
                raise InputError(f"{path} is too large: the limit is {MOST_BYTES // 10**6} MB")
            text = path.read_text("utf-8-sig", "replace")
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        if "\0" in text:
            raise InputError(f"{path} is not UTF-8 text; export it as text or as CSV UTF-8")
        if text.count("\n") > MOST_ROWS + 100:
            raise InputError(f"{path} is too long: the limit is {MOST_ROWS:,} rows")
        lines = [line[:20_000] for line in text.split("\n", 500)[:500]]
        splits = {each: [_cells(line, each) for line in lines] for each in _SEPARATORS}
        self._separator = max(
            splits, key=lambda each: sum(max(_numbers_less_words(row), 0) for row in splits[each])
        )
        rows = splits[self._separator]
        data = [i for i, row in enumerate(rows) if _is_data(row)]
        if not data:
            raise InputError(f"{path} has no rows of numbers in its first 500 lines")
        # Rows that have only a time are lost frames, which count for a rate.
        first = data[0]
        while (
            first > 0
            and len(rows[first - 1]) == len(rows[data[0]])
            and _numbers_less_words(rows[first - 1]) == 1 == _filled_length(rows[first - 1])
        ):
            first -= 1
        width = max(_filled_length(rows[i]) for i in data)
        headed = max(map(_filled_length, rows[max(first - 1, 0) : first]), default=0)
        self.columns = _columns(rows[:first], max(width, headed))
        if self._separator == "," and 1 < headed < width - 1:
            raise InputError(
                f"{path}:{data[0] + 1}: the row has {width} cells under {headed} headings; if its "
                "numbers have decimal commas, export it with tabs or semicolons between them"
            )
        self._first_line = first + 1
        self._text = text.split("\n", first)[-1]
        self._width = max(len(self.columns), *(len(rows[i]) for i in data))

    def listing(self) -> str:
        return ", ".join(map(str, self.columns[:30])) + ", ..." * (len(self.columns) > 30)

    def find(self, given: str | int, flag: str) -> Column:
        word = str(given).strip()
        if word.isdecimal() and 1 <= int(word) <= len(self.columns):
            return self.columns[int(word) - 1]
        found = [
            each for each in self.columns if word in (each.heading, f"{each.track}.{each.heading}")
        ]
        found = found or [each for each in self.columns if each.name == Column(0, word).name]
        if len(found) != 1:
            cause = "more than one column" if found else "no column"
            raise InputError(
                f"{flag}: {self.path} has {cause} {word!r}; give a number from its columns: "
                f"{self.listing()}"
            )
        return found[0]

    def read(self, columns: list[Column]) -> Array:
        """With NaN for an empty cell. Lines of text, such as a repeated header, are left out."""
        wanted = [each.number - 1 for each in columns]
        try:
            cells = pd.read_csv(
                io.StringIO(self._text),
                sep=r"\s+" if self._separator == " " else self._separator,
                names=range(self._width),
                usecols=wanted,
                index_col=False,
                dtype=str,
                na_filter=False,
                skip_blank_lines=False,
            )[wanted].fillna("")
        except ValueError as error:
            raise InputError(f"cannot read {self.path}: {str(error).strip()}") from None
        numbers = cells.apply(pd.to_numeric, errors="coerce").to_numpy(float, copy=True)
        doubtful = np.argwhere(~np.isfinite(numbers))
        words = (
            pd.Series(cells.to_numpy()[tuple(doubtful.T)], dtype=str)
            .str.strip()
            .str.replace("−", "-")
        )
        if (
            words.str.fullmatch(r"[-+]?\d+,\d+").any()
            and np.isfinite(numbers % 1).any()
            and np.nanmax(numbers % 1) > 0
        ):
            row, place = doubtful[words.str.fullmatch(r"[-+]?\d+,\d+").argmax()]
            self._refuse(
                row,
                columns[place],
                cells.iat[row, place],
                "has a comma, but other numbers have a decimal point",
            )
        mended = pd.to_numeric(words.str.replace(",", "."), errors="coerce").to_numpy(float)
        numbers[tuple(doubtful.T)] = np.where(np.isfinite(mended), mended, np.nan)
        has_number = np.isfinite(numbers).any(axis=1)
        is_text = ~np.isfinite(mended) & ~words.str.lower().isin(_NO_VALUE).to_numpy()
        for row, place in doubtful[is_text & has_number[doubtful[:, 0]]][:1]:
            self._refuse(row, columns[place], cells.iat[row, place], "is not a number")
        is_frame = np.array([bool(line.strip(" ")) for line in self._text.split("\n")])[
            : len(cells)
        ]
        is_frame[doubtful[is_text, 0]] = False
        return np.asarray(numbers[is_frame])

    def _refuse(self, row: int, column: Column, cell: object, cause: str) -> None:
        raise InputError(
            f"{self.path}:{self._first_line + row}: {cell!r} in column {column} {cause}"
        )
