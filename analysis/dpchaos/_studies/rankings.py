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
from .._words import aligned, joined, listed, position, units_of, with_units

_MOST_TABLES = 8  # For one variable.
_COLUMNS = 6  # Of a history's table.
NO_RANKING = {
    EVERY_INPUT_MATTERS: (
        "chaos has made every input matter completely, so no ranking means anything"
    ),
    CONSTANT: "it does not vary by more than its accuracy, so it has no indices",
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


def _mean_and_spread(point: xr.Dataset, name: str) -> tuple[str, str]:
    """The mean ends at the spread's second digit."""
    mean, spread = float(point[f"{name}_mean"]), float(point[f"{name}_spread"])
    if np.isnan(mean):
        return "-", "-"
    if point[f"{name}_ranking"] == CONSTANT:
        return f"{mean:.6g}", "0"
    decimals = 1 - int(np.floor(np.log10(np.clip(spread, 1e-300, 1e300))))
    return f"{round(mean, decimals) + 0:.15g}", f"{spread:.2g}"


def _table(point: xr.Dataset, name: str) -> list[str]:
    ranking = int(point[f"{name}_ranking"])
    verdict = [f"  {NO_RANKING[ranking].capitalize()}."] if ranking != MEANINGFUL else []
    mean, spread = _mean_and_spread(point, name)
    units = units_of(point[f"{name}_mean"])
    mean, spread = (joined(each, units, by=" ") for each in (mean, spread))
    size = {TOO_MANY_MISSING: [], CONSTANT: [f"  It is {mean}."]}.get(
        ranking, [f"  The mean is {mean}, and the standard deviation {spread}."]
    )
    if size and np.isnan(point[f"{name}_mean"]):
        size = ["  It lies all round the circle, and has no mean."]
    if ranking >= CONSTANT:
        return size + verdict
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
    return size + aligned(list(zip(*columns, strict=True))) + verdict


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
    rows = [[row.input.item(), *map(_number, row.values)] for row in total]
    sizes = [_mean_and_spread(shown.isel({axis: i}), name) for i in range(shown.sizes[axis])]
    titles = (with_units(each, units_of(line[f"{name}_mean"])) for each in ("mean", "deviation"))
    rows += [[title, *texts] for title, *texts in zip(titles, *sizes, strict=True)]
    lines = aligned([head, *rows])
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
