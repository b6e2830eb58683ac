"""How two results differ, found a piece at a time."""

import itertools
from collections.abc import Hashable, Iterator
from contextlib import ExitStack
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import xarray as xr

from .. import _results
from .._engine import Content, Destination, InputError, OutputFile, how_to_keep_typical_values
from .._numerics.differences import AGREEMENTS, Differences, agreement_of
from .._options import Flag, Names, Working, as_list, items, output_flag, takes
from .._results import Array, FilePath, as_declared, config_of, has_trait, progress_bar
from .._trust import withheld
from .._words import aligned, coded, listed, units_of, with_units
from .files import add_variable, main_trait, piece_shape, write_in_pieces, write_piece

Source = FilePath | xr.Dataset
_HEADINGS = ("", "cells", "differ", "share", "median", "95%", "largest", "only in A", "only in B")
_PIECE = 1 << 20  # Values that are read at once.


@dataclass(frozen=True)
class CompareOptions(Working):
    a: Annotated[Source, Flag("A result, or its file", "A.h5", Path)]
    b: Annotated[Source, Flag("Another", "B.h5", Path)]
    variable: Annotated[
        Names, Flag("What to compare, by default all that both have", "NAME,...", items)
    ] = None
    _: KW_ONLY
    within: Annotated[float, Flag("The largest difference that counts as none", "SIZE", float)] = 0
    output: Annotated[
        FilePath | None, output_flag("For each cell's B - A, to draw or export", "DIFF.h5")
    ] = None


@takes(CompareOptions)
def compare(options: CompareOptions) -> xr.Dataset:
    """How two results differ, at the cells that both have. They may be larger than memory.

    On the axis `variable`, it returns the `cells`, how many are `differing` and their `share`, how
    many of those have a value `only_in_a` or `only_in_b`, and the `median`, `percentile_95` and
    `largest` size of the rest, in each variable's own units. Cells that are `withheld` in either
    count neither as the same nor as differing. On the axis `key` are the config keys that differ,
    `in_a` and `in_b`. The attribute `summary` has all of it as text.
    """
    if not 0 <= options.within < np.inf:
        raise InputError(f"within must be a number of at least 0, got {options.within}")
    with ExitStack() as files:
        a, b = (
            each
            if isinstance(each, xr.Dataset)
            else files.enter_context(_results.open_values(each))
            for each in (options.a, options.b)
        )
        comparison = _Comparison(as_declared(a), as_declared(b), options)
        if options.output is None:
            comparison.scan(None)
        elif "compare" in (a.attrs.get("kind"), b.attrs.get("kind")):
            raise InputError(
                "differences of differences cannot be stored; compare the runs themselves"
            )
        else:
            sources = [each.encoding["source"] for each in (a, b) if each.encoding.get("source")]
            comparison.write(Destination(options.output, Content.result, sources, options.force))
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

    def __init__(self, name: str, *results: xr.Dataset) -> None:
        """Raises InputError with the reason if there are none."""
        self.results = results
        a, b = (each[name] for each in results)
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
        unit = tuple(stored.get(axis, 1) for axis in a.dims)
        self.chunks = piece_shape(self.shape, unit, 1 << 16)
        self.is_coded = "flag_values" in a.attrs

    def _cuts(self, side: int, box: tuple[slice, ...]) -> dict[Hashable, slice | Array]:
        """Of A (side 0) or B (side 1)."""
        parts = zip(self.places.items(), box, strict=True)
        return {axis: _as_slice(places[side][part]) for (axis, places), part in parts}

    def _read(self, side: int, box: tuple[slice, ...]) -> Array:
        piece = (self.a, self.b)[side].variable.isel(self._cuts(side, box)).load()
        return piece.transpose(*self.sizes).values.astype(float, copy=False)

    def withheld_in(self, box: tuple[slice, ...]) -> Array:
        """Whether each cell is withheld in either result."""
        found = np.zeros([part.stop - part.start for part in box], bool)
        for side, result in enumerate(self.results):
            data = result[self.a.name]
            renamed = {self.a.attrs.get("own_axis"): data.attrs.get("own_axis")}
            cuts = {renamed.get(axis, axis): cut for axis, cut in self._cuts(side, box).items()}
            gone = withheld(result.isel(cuts), str(data.name))
            if gone.dims or gone:
                gone = gone.squeeze([axis for axis in gone.dims if axis not in cuts])
                gone = gone.expand_dims([axis for axis in cuts if axis not in gone.dims])
                found |= gone.transpose(*cuts).values
        return found

    def pieces(self) -> Iterator[tuple[tuple[slice, ...], Array, Array]]:
        # Where few points are shared, a piece is spread over more of the files.
        most = _PIECE * self.cells // max(self.a.size, self.b.size)
        steps = piece_shape(self.shape, self.chunks, most)
        for corner in itertools.product(*map(range, itertools.repeat(0), self.shape, steps)):
            box = tuple(map(slice, corner, np.minimum(np.add(corner, steps), self.shape).tolist()))
            yield box, self._read(0, box), self._read(1, box)

    def add_to(self, file: OutputFile) -> list[str]:
        """Makes the variables of the file of differences, and returns their endings."""
        name, about = str(self.a.name), self.a.attrs
        words = about.get("long_name", name)
        shared = {"origin": "compare"} | {
            key: about[key] for key in ("own_axis", "outer_axes") if key in about
        }
        main = main_trait(self.a)
        agreement = coded(f"whether A and B agree in {words}", AGREEMENTS)
        kinds = {"_agreement": ("int8", agreement | main if self.is_coded else agreement)}
        if name == "failed":  # Every figure needs it.
            kinds[""] = ("int8", coded("whether either integration failed", ("no", "failed")))
        elif not self.is_coded:
            number = {"units": about.get("units", "1"), "explained_by": f"{name}_agreement"}
            kinds[""] = ("float64", number | {"long_name": f"{words}, B − A", "traits": "signed"})
            size = {"long_name": f"{words}, |B − A|", "scale": "log"}
            kinds["_absolute"] = ("float64", number | main | size)
        for end, (dtype, attributes) in kinds.items():
            add_variable(file, name + end, self.sizes, dtype, attributes | shared, self.chunks)
        return list(kinds)


class _Comparison:
    def __init__(self, a: xr.Dataset, b: xr.Dataset, options: CompareOptions) -> None:
        self.a, self.b, self.within, self.progress = a, b, options.within, options.progress
        names = as_list(options.variable)
        declared = config_of(a).declarations()
        # An older file lacks this trait, but its config has it.
        self.circular = {name for name, about in declared.items() if has_trait(about, "circular")}
        order = dict.fromkeys([*declared, *map(str, a)])
        shared = [name for name in order if name in a.data_vars and name in b.data_vars]
        for name in names:
            if name not in shared:
                raise InputError(
                    f"the variable {name!r} is not in both results; choose from {', '.join(shared)}"
                )
        self.pairs: dict[str, _Pair] = {}
        self.left_out: dict[str, list[str]] = {}
        for name in [name for name in shared if name in (*(names or shared), "failed")]:
            try:
                self.pairs[name] = _Pair(name, a, b)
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
                    gone = pair.withheld_in(box)
                    agreement, change = agreement_of(a, b, within, name in self.circular, gone)
                    self.found[name].add(agreement, None if pair.is_coded else change)
                    plain = (a > 0) | (b > 0) if name == "failed" else change
                    written = {"": plain, "_agreement": agreement}
                    for end in endings.get(name, ()):
                        assert file
                        values = np.abs(change) if end == "_absolute" else written[end]
                        write_piece(file, name + end, tuple(part.start for part in box), values)
                    bar.update(a.size)

    def report(self) -> xr.Dataset:
        keys = _differing_keys(self.a, self.b)
        figures = [each.figures() for each in self.found.values()]
        report = xr.Dataset(coords={"variable": list(self.found), "key": list(keys)})
        for name in Differences().figures():
            report[name] = "variable", [each[name] for each in figures]
        for side, name in enumerate(("in_a", "in_b")):
            report[name] = "key", [pair[side] for pair in keys.values()]
        lines = [*self._key_lines(keys), "", *self._variable_lines()]
        gone = [
            f"{each['withheld']:,} of {name}"
            for name, each in zip(self.found, figures, strict=True)
            if each["withheld"]
        ]
        if gone:
            lines.append(f"Withheld in A or B, and so not compared: {listed(gone)}.")
            lines.append(how_to_keep_typical_values)
        for reason, names in self.left_out.items():
            lines.append(f"Not compared ({reason}): {', '.join(names)}.")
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
        more = [f"  and {len(rows) - 40:,} more"] if len(rows) > 40 else []
        return [*names, "The configs differ:", *aligned([["key", "A", "B"], *rows[:40]]), *more]

    def _variable_lines(self) -> list[str]:
        if not self.pairs:
            return ["The results have no cell in common."]
        partial = {
            f"Only {size:,} values of {axis} are in both, "
            f"of {pair.a.sizes[axis]:,} in A and {pair.b.sizes[axis]:,} in B.": None
            for pair in self.pairs.values()
            for axis, size in pair.sizes.items()
            if size < max(pair.a.sizes[axis], pair.b.sizes[axis])
        }
        lines = list(partial) + [
            f"A is at {axis} = {at.item()}, and B at {self.b[axis].item()}."
            for axis, at in self.a.coords.items()
            if axis in self.b.coords and not (at.dims or self.b[axis].dims)
            if at.item() != self.b[axis].item()
        ]
        rows, same = [], []
        for name, found in self.found.items():
            each = found.figures()
            if not each["differing"]:
                same.append(name)
                continue
            sizes = [each[key] for key in ("median", "percentile_95", "largest")]
            row = [with_units(name, units_of(self.pairs[name].a))]
            row += [f"{each['cells']:,}", f"{each['differing']:,}", f"{100 * each['share']:.3g}%"]
            row += ["-" if np.isnan(size) else f"{size:.2g}" for size in sizes]
            rows.append([*row, f"{each['only_in_a']:,}", f"{each['only_in_b']:,}"])
        margin = f" by more than {self.within:g}" if self.within > 0 else ""
        if rows:
            lines += [
                f"The cells that differ{margin}, the size of their differences, "
                "and those with a value in only one:",
                *aligned([_HEADINGS, *rows]),
            ]
        return [*lines, f"No cell differs{margin} in {listed(same)}."] if same else lines
