"""The summary of a sensitivity study."""

import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr

from .._engine import Config
from .._numerics.sobol import (
    CONSTANT,
    EVERY_INPUT_MATTERS,
    MEANINGFUL,
    MOST_MISSING,
    TOO_FEW_VARY,
    TOO_MANY_MISSING,
)
from .._results import Array
from .._words import aligned, joined, listed, position, units_of

_MOST_TABLES = 8  # For one variable.
_COLUMNS = 6  # Of a history's table.
NO_RANKING = {
    EVERY_INPUT_MATTERS: (
        "chaos has made every input matter completely, so no ranking means anything"
    ),
    CONSTANT: "it does not vary, so it has no indices",
    TOO_MANY_MISSING: f"it has no indices: over {MOST_MISSING:.0%} of the base sample is left out",
    TOO_FEW_VARY: "it has no indices: a few starts hold all of its variance, so raise the count",
}


def ranked(point: xr.Dataset, name: str) -> xr.Dataset:
    return point.isel(input=np.argsort(-point[f"{name}_total_order"].values, kind="stable"))


def with_interval(part: xr.Dataset, index: str) -> list[Array]:
    return [part[index + end].values for end in ("", "_low", "_high")]


def long_axis(ranking: xr.DataArray) -> str | None:
    """The last axis of numbers that is too long for a table at each of its points."""
    long = [axis for axis, size in ranking.sizes.items() if axis != "case" and size > 4]
    return str(long[-1]) if long else None


def _leaders(point: xr.Dataset, name: str) -> list[str]:
    """The input of the largest total index, and those whose intervals overlap its own."""
    point = ranked(point, name)
    _, low, high = with_interval(point, f"{name}_total_order")
    return [str(each) for each in point.input.values[high >= low[0]]]


def _table(point: xr.Dataset, name: str) -> list[str]:
    ranking = int(point[f"{name}_ranking"])
    verdict = [f"  {NO_RANKING[ranking].capitalize()}."] if ranking != MEANINGFUL else []
    if ranking >= CONSTANT:
        return verdict
    if ranking == MEANINGFUL:
        point = ranked(point, name)
        leaders = _leaders(point, name)
        words = "matter most; their intervals overlap" if len(leaders) > 1 else "matters most"
        verdict = [f"  {listed(leaders)} {words}."]
    columns = [["input", *point.input.values]]
    for order in ("total", "first"):
        index, low, high = with_interval(point, f"{name}_{order}_order")
        columns.append([f"{order} order", *map(_number, index)])
        intervals = (f"{_number(a)} to {_number(b)}" for a, b in zip(low, high, strict=True))
        columns.append(["95% interval", *intervals])
    return aligned(list(zip(*columns, strict=True))) + verdict


def _number(index: float) -> str:
    return "     -" if np.isnan(index) else f"{round(index, 3) + 0:6.3f}"


def _table_along(line: xr.Dataset, name: str, axis: str) -> list[str]:
    """Total indices at a few points of a long axis, of which most lie before chaos takes over."""
    ranking = line[f"{name}_ranking"].values
    meaningful = np.flatnonzero(ranking == MEANINGFUL)
    spread = meaningful if meaningful.size else np.arange(ranking.size)
    points = spread[np.linspace(0, spread.size - 1, _COLUMNS - 1).round().astype(int)]
    shown = line.isel({axis: np.unique([*points, ranking.size - 1])})
    total = shown[f"{name}_total_order"].transpose("input", axis)
    total = total.sortby(-total.fillna(0).sum(axis))
    head = ["total order at" if axis.startswith("time") else f"total order at {axis}"]
    head += [joined(f"{each:.4g}", units_of(shown[axis]), by=" ") for each in shown[axis].values]
    lines = aligned([head, *([row.input.item(), *map(_number, row.values)] for row in total)])
    for code, words in NO_RANKING.items():
        at = np.flatnonzero(ranking == code)
        if not at.size:
            continue
        others = np.flatnonzero(ranking != code)
        last_run = at[at > others.max(initial=-1)]
        earlier = at.size - last_run.size
        first = position(line.isel({axis: (last_run if last_run.size else at)[0]}), [axis])
        if at.size == 1:
            where = f"At {first}"
        elif last_run.size:
            where = f"From {first} on"
            where += f", and at {earlier:,} of the points before" if earlier else ""
        else:
            where = f"At {at.size:,} of {ranking.size:,} points, the first at {first}"
        lines += _wrapped(f"{where}, {words}.")
    return lines


def _tally(part: xr.Dataset, name: str) -> list[str]:
    """How often each input leads, over more points than can be listed."""
    ranking = part[f"{name}_ranking"]
    first = part[f"{name}_total_order"].fillna(0).idxmax("input").transpose(*ranking.dims)
    counts = Counter(
        NO_RANKING.get(code, f"{leader} has the largest total index")
        for code, leader in zip(ranking.values.flat, first.values.flat, strict=True)
    )
    return [
        f"  At {count:,} of {ranking.size:,} points, {words}."
        for words, count in counts.most_common()
    ]


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent="  ", subsequent_indent="  ")


def _section(study: xr.Dataset, name: str) -> list[str]:
    part = study[[each for each in study if str(each).startswith(f"{name}_")]]
    along = long_axis(study[f"{name}_ranking"])
    sizes = {axis: size for axis, size in study[f"{name}_ranking"].sizes.items() if axis != along}
    if np.prod(list(sizes.values())) > _MOST_TABLES:
        return ["", name, *_tally(part, name)]
    lines = []
    for index in np.ndindex(*sizes.values()):
        point = part.isel(dict(zip(sizes, index, strict=True)))
        lines += ["", joined(name, position(point, list(map(str, sizes))))]
        lines += _table_along(point, name, along) if along else _table(point, name)
    return lines


def summary(config: Config, study: xr.Dataset, notes: Mapping[str, Sequence[str]]) -> str:
    """`notes` has, for each variable, what is to be said about its missing values."""
    blocks = study.sizes["input"] + 2
    lines = [
        config.description(),
        f"Sobol' indices, from {blocks} × {config.members():,} starts in place of those members.",
        "First order is the share of the variance that an input causes alone.",
        "Total order adds what it causes together with others.",
    ]
    for name, said in notes.items():
        lines += _section(study, name)
        lines += [line for note in said for line in _wrapped(note)]
    return "\n".join(lines) + "\n"
