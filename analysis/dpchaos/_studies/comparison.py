"""How two results differ, found a piece at a time."""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from .. import _results
from .._engine import Content, Destination, InputError, OutputFile
from .._numerics.differences import AGREEMENTS, Differences, agreement_of
from .._results import Array, FilePath, as_declared, config_of, has_trait, progress_bar
from .._words import aligned, listed, units_of
from .files import add_variable, coded, piece_shape, write_in_pieces, write_piece

Source = FilePath | xr.Dataset
_PIECE = 1 << 20  # Values that are read at once.


def compare(
    a: Source,
    b: Source,
    variable: str | Sequence[str] | None = None,
    *,
    within: float = 0,
    output: FilePath | None = None,
    force: bool = False,
    progress: bool = True,
) -> xr.Dataset:
    """How two results differ, at the cells that both have. They may be larger than memory.

    Args:
        a, b: Results, or their files.
        variable: What to compare. By default, every variable that both have.
        within: The largest difference that counts as none, in each variable's own units.
        output: A file for the differences of each cell, which can be drawn like a result.
        force: Whether an existing `output` may be replaced.
        progress: Whether work of over a second shows a bar on standard error.

    Returns:
        On the axis `variable`: the `cells`, how many are `differing` and their `share`, how many of
        those have a value `only_in_a` or `only_in_b`, and the `median`, `percentile_95` and
        `largest` size of the rest. On the axis `key`: the config keys that differ, `in_a` and
        `in_b`. The attribute `summary` has all of it as text.
    """
    if not 0 <= within < np.inf:
        raise InputError(f"within must be a number of at least 0, got {within}")
    with ExitStack() as files:
        first, second = (
            as_declared(
                each if isinstance(each, xr.Dataset) else files.enter_context(_results.open(each))
            )
            for each in (a, b)
        )
        if output and "compare" in (first.attrs.get("kind"), second.attrs.get("kind")):
            raise InputError(
                "differences of differences cannot be stored; compare the runs themselves"
            )
        names = [variable] if isinstance(variable, str) else list(variable or ())
        comparison = _Comparison(first, second, names, within, progress)
        if output is None:
            comparison.scan(None)
        else:
            sources = [each.encoding.get("source") for each in (first, second)]
            comparison.write(
                Destination(output, Content.result, list(filter(None, sources)), force)
            )
    return comparison.report()


def _differing_keys(a: xr.Dataset, b: xr.Dataset) -> dict[str, tuple[str, str]]:
    first, second = (
        dict(config_of(each).flat_keys())
        | {"starts (checksum)": each.attrs.get("starts_digest", "-")}
        for each in (a, b)
    )
    pairs = {key: (first.get(key, "-"), second.get(key, "-")) for key in first | second}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def _as_slice(places: Array) -> slice | Array:
    """HDF5 reads a slice much faster than a list."""
    step = int(places[1] - places[0]) if places.size > 1 else 1
    even = step > 0 and (np.diff(places) == step).all()
    return slice(int(places[0]), int(places[-1]) + 1, step) if even else places


class _Pair:
    """One variable of both results, at the points of its axes that both have."""

    def __init__(self, a: xr.DataArray, b: xr.DataArray) -> None:
        """Raises InputError with the reason if there are none."""
        own = {each.attrs.get("own_axis") for each in (a, b)}
        if len(own) == 2 and own <= {*a.dims, *b.dims}:  # A history's axis has one of two names.
            b = b.rename({b.own_axis: a.own_axis})
        for axis in sorted({*a.dims} ^ {*b.dims}, key=str):
            if {**a.sizes, **b.sizes}[axis] > 1:
                raise InputError(f"only {'A' if axis in a.dims else 'B'} has the axis {axis}")
            a, b = (each.isel({axis: 0}, missing_dims="ignore") for each in (a, b))
        self.a, self.b = a, b
        self.places: dict[Hashable, tuple[Array, Array]] = {}
        for axis in a.dims:
            _, in_a, in_b = np.intersect1d(a[axis].values, b[axis].values, return_indices=True)
            if not in_a.size:
                raise InputError(f"no value of the axis {axis} is in both")
            self.places[axis] = (np.sort(in_a), in_b[np.argsort(in_a)])
        self.sizes = {axis: places[0].size for axis, places in self.places.items()}
        self.shape = tuple(self.sizes.values())
        self.cells = int(np.prod(self.shape))
        stored = a.encoding.get("preferred_chunks", {})
        self.chunks = piece_shape(
            self.shape, tuple(stored.get(axis, 1) for axis in a.dims), 1 << 16
        )
        self.is_coded = "flag_values" in a.attrs

    def pieces(self) -> Iterator[tuple[tuple[slice, ...], Array, Array]]:
        # Where few points are shared, a piece is spread over more of the files.
        most = _PIECE * self.cells // max(self.a.size, self.b.size)
        steps = piece_shape(self.shape, self.chunks, most)
        for corner in itertools.product(*map(range, itertools.repeat(0), self.shape, steps)):
            box = tuple(
                slice(at, min(at + step, size))
                for at, step, size in zip(corner, steps, self.shape, strict=True)
            )
            a, b = (
                data.variable.isel(
                    {
                        axis: _as_slice(self.places[axis][side][part])
                        for axis, part in zip(self.sizes, box, strict=True)
                    }
                )
                .load()
                .transpose(*self.sizes)
                .values.astype(float, copy=False)
                for side, data in enumerate((self.a, self.b))
            )
            yield box, a, b

    def add_to(self, file: OutputFile) -> list[str]:
        """Makes the variables of the file of differences, and returns their endings."""
        name, about = str(self.a.name), self.a.attrs
        words = about.get("long_name", name)
        shared = {"origin": "compare"} | {key: about[key] for key in ("own_axis",) if key in about}
        main = {"traits": "main"} if has_trait(about, "main") or "stands_for" in about else {}
        kinds = {
            "_agreement": (
                "int8",
                coded(f"whether A and B agree in {words}", AGREEMENTS)
                | (main if self.is_coded else {}),
            )
        }
        if name == "failed":  # Every figure needs it.
            kinds[""] = ("int8", coded("whether either integration failed", ("no", "failed")))
        elif not self.is_coded:
            number = {"units": about.get("units", "1"), "explained_by": f"{name}_agreement"}
            kinds[""] = ("float64", number | {"long_name": f"{words}, B − A", "traits": "signed"})
            kinds["_absolute"] = (
                "float64",
                number | main | {"long_name": f"{words}, |B − A|", "scale": "log"},
            )
        for end, (dtype, attributes) in kinds.items():
            add_variable(file, name + end, self.sizes, dtype, attributes | shared, self.chunks)
        return list(kinds)


class _Comparison:
    def __init__(
        self, a: xr.Dataset, b: xr.Dataset, names: list[str], within: float, progress: bool
    ) -> None:
        self.a, self.b, self.within, self.progress = a, b, within, progress
        declared = config_of(a).declarations()
        # An older file lacks this trait, but its config has it.
        self.circular = {name for name, about in declared.items() if has_trait(about, "circular")}
        order = [*declared, *map(str, a)]
        shared = [
            name for name in dict.fromkeys(order) if name in a.data_vars and name in b.data_vars
        ]
        for name in names:
            if name not in shared:
                raise InputError(
                    f"the variable {name!r} is not in both results; choose from {', '.join(shared)}"
                )
        self.pairs: dict[str, _Pair] = {}
        self.left_out: dict[str, list[str]] = {}
        for name in [name for name in shared if name in (*(names or shared), "failed")]:
            try:
                self.pairs[name] = _Pair(a[name], b[name])
            except InputError as reason:
                self.left_out.setdefault(str(reason), []).append(name)
        for letter, result in () if names else (("A", a), ("B", b)):
            if alone := [str(name) for name in result if name not in shared]:
                self.left_out[f"only in {letter}"] = alone
        self.found = {name: Differences() for name in self.pairs}

    def write(self, destination: Destination) -> None:
        if not self.pairs:
            raise InputError(f"the results have no cell in common: {listed(list(self.left_out))}")
        axes = {
            axis: pair.a[axis].variable[places[0]]
            for pair in self.pairs.values()
            for axis, places in pair.places.items()
        }
        about = self.a.attrs | {"kind": "compare", "config_b": self.b.attrs["config"]}

        def fill(file: OutputFile) -> dict[str, Any]:
            self.scan(file)
            return {"summary": self.report().attrs["summary"]}

        write_in_pieces(destination, xr.Dataset(coords=axes, attrs=about), fill)

    def scan(self, file: OutputFile | None) -> None:
        endings = {name: pair.add_to(file) for name, pair in self.pairs.items() if file}
        with progress_bar(sum(pair.cells for pair in self.pairs.values()), self.progress) as bar:
            for name, pair in self.pairs.items():
                within = 0 if pair.is_coded else self.within
                for box, a, b in pair.pieces():
                    agreement, change = agreement_of(a, b, within, name in self.circular)
                    self.found[name].add(agreement, None if pair.is_coded else change)
                    plain = (a > 0) | (b > 0) if name == "failed" else change
                    for end in endings.get(name, ()):
                        assert file
                        values = (
                            agreement if end == "_agreement" else np.abs(change) if end else plain
                        )
                        write_piece(file, name + end, tuple(part.start for part in box), values)
                    bar.update(a.size)

    def report(self) -> xr.Dataset:
        keys = _differing_keys(self.a, self.b)
        figures = [each.figures() for each in self.found.values()]
        report = xr.Dataset(
            {
                name: ("variable", [each[name] for each in figures])
                for name in Differences().figures()
            }
            | {
                f"in_{side}": ("key", [pair[i] for pair in keys.values()])
                for i, side in enumerate("ab")
            },
            {"variable": list(self.found), "key": list(keys)},
        )
        lines = [*self._key_lines(keys), "", *self._variable_lines()]
        lines += [
            f"Not compared ({reason}): {', '.join(names)}."
            for reason, names in self.left_out.items()
        ]
        return report.assign_attrs(summary="\n".join(lines) + "\n")

    def _key_lines(self, keys: dict[str, tuple[str, str]]) -> list[str]:
        names = [
            f"{letter}: {Path(result.encoding['source']).name}".encode(errors="replace").decode()
            for letter, result in (("A", self.a), ("B", self.b))
            if "source" in result.encoding
        ]
        rows = [
            [key, *(text if len(text) <= 36 else text[:35] + "…" for text in pair)]
            for key, pair in keys.items()
        ]
        if not rows:
            return [*names, "The configs are the same."]
        more = [f"  and {len(rows) - 40:,} more"] * (len(rows) > 40)
        return [*names, "The configs differ:", *aligned([["key", "A", "B"], *rows[:40]]), *more]

    def _variable_lines(self) -> list[str]:
        if not self.pairs:
            return ["The results have no cell in common."]
        lines = list(
            {
                f"Only {size:,} values of {axis} are in both, "
                f"of {pair.a.sizes[axis]:,} in A and {pair.b.sizes[axis]:,} in B.": None
                for pair in self.pairs.values()
                for axis, size in pair.sizes.items()
                if size < max(pair.a.sizes[axis], pair.b.sizes[axis])
            }
        )
        lines += [
            f"A is at {axis} = {at.item()}, and B at {self.b[axis].item()}."
            for axis, at in self.a.coords.items()
            if axis in self.b.coords and not (at.dims or self.b[axis].dims)
            if at.item() != self.b[axis].item()
        ]
        rows = [
            ["", "cells", "differ", "share", "median", "95%", "largest", "only in A", "only in B"]
        ]
        same = []
        for name, found in self.found.items():
            each = found.figures()
            if not each["differing"]:
                same.append(name)
                continue
            units = units_of(self.pairs[name].a)
            rows.append(
                [
                    name + f" ({units})" * bool(units),
                    f"{each['cells']:,}",
                    f"{each['differing']:,}",
                    f"{100 * each['share']:.3g}%",
                    *(
                        "-" if np.isnan(each[key]) else f"{each[key]:.2g}"
                        for key in ("median", "percentile_95", "largest")
                    ),
                    *(f"{each[key]:,}" for key in ("only_in_a", "only_in_b")),
                ]
            )
        margin = f" by more than {self.within:g}" * (self.within > 0)
        if len(rows) > 1:
            lines += [
                f"The cells that differ{margin}, the size of their differences, "
                "and those with a value in only one:",
                *aligned(rows),
            ]
        return lines + [f"No cell differs{margin} in {listed(same)}."] * bool(same)
