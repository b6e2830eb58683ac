"""Which input matters most: Sobol' indices of what a config measures."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

import numpy as np
import xarray as xr

from .._engine import Config, Content, Destination, InputError, how_to_keep_typical_values
from .._numerics.sobol import RANKINGS, sobol_indices
from .._options import Computing, Flag, Names, as_list, items, output_flag, takes
from .._results import FilePath, compute, has_trait, read_config, without_padding
from .._trust import withheld
from .._words import coded, described, listed, why_missing
from .files import main_trait, write_whole
from .rankings import summary

_LEAST_SAMPLE = 32
_MOST_BYTES = 4 << 30
_PIECE = 1 << 20  # Values that are analysed at once.


@dataclass(frozen=True)
class SensitivityOptions(Computing):
    variable: Annotated[
        Names, Flag("What to analyse, by default every measured number", "NAME,...", items)
    ] = None
    _: KW_ONLY
    output: Annotated[
        FilePath | None,
        output_flag("For the indices. The command's default is ./CONFIG.sensitivity.h5", "FILE.h5"),
    ] = None


@takes(SensitivityOptions)
def sensitivity(options: SensitivityOptions) -> xr.Dataset:
    """The share of each measured variable's variance that each key of `ensemble.spread` causes.

    For d such inputs it computes `ensemble.count` × (d + 2) starts. The result has
    `NAME_first_order` and `NAME_total_order` on the axis `input`, each with the `_low` and `_high`
    of its 95% interval, and `NAME_ranking`, which says whether they mean anything.
    `NAME_mean` and `NAME_spread` describe the variable itself. The attribute `summary` is a ranked
    table, and `plot` draws it.
    """
    parsed = read_config(options.config, options.overrides)
    _check_ensemble(parsed)
    names = _chosen(parsed.declarations(), parsed.measures(), as_list(options.variable))
    needed = parsed.only_for(names).for_sobol_indices()
    if (size := needed.bytes_in_memory()) > _MOST_BYTES:
        raise InputError(
            f"the runs would take {size / 2**30:.3g} GiB of memory, and the limit is "
            f"{_MOST_BYTES >> 30}; choose fewer variables, samples in time or members"
        )
    output = options.output
    file = Destination(output, Content.result, parsed.files, options.force) if output else None
    study = _analyse(parsed, compute(needed, None, False, options.threads, options.progress), names)
    if file:
        write_whole(file, study)
    return study


def _check_ensemble(config: Config) -> None:
    if len(config.inputs()) < 2:
        raise InputError(
            "sensitivity ranks the keys of ensemble.spread, and needs at least two, as in "
            "ensemble: {count: 1024, spread: {theta1: 0.5 deg, m2: 1%}}"
        )
    if config.members() < _LEAST_SAMPLE:
        raise InputError(
            f"ensemble.count is the base sample, and must be at least {_LEAST_SAMPLE} for the "
            f"intervals to mean anything, got {config.members()}"
        )


def _chosen(
    declared: Mapping[str, Mapping[str, Any]], measures: Mapping[str, Any], names: list[str]
) -> list[str]:
    numeric = []
    links = "trusted_by", "error_bound", "standard_error", "lower_bound", "upper_bound"
    checks = {each.get(link) for each in declared.values() for link in links}
    for name, about in declared.items():
        is_number = "flag_values" not in about and not has_trait(about, "pooled")
        if is_number and about["origin"] in measures and (name in names or name not in checks):
            numeric.append(name)
    for name in names:
        if name not in numeric:
            cause = "is not a number measured on each start" if name in declared else "is unknown"
            raise InputError(f"the variable {name!r} {cause}; choose from {', '.join(numeric)}")
    return list(dict.fromkeys(names)) or numeric


def _with_times_capped(
    runs: xr.Dataset, name: str, duration: float
) -> tuple[xr.DataArray, list[str]]:
    """The variable, with the duration for an event that never came, and what to say of its gaps."""
    data = runs[name]
    notes = []
    missing, gone = data.isnull(), withheld(runs, name)
    reason = runs.get(data.attrs.get("explained_by"))
    words = why_missing(data)
    if reason is not None and "none_in_time" in (meanings := reason.flag_meanings.split()):
        never = missing & ~gone & (reason != meanings.index("failed"))
        data, missing = data.where(~never, duration), missing & ~never
        if count := int(never.sum()):
            notes.append(
                f"{count:,} of {never.size:,} starts had {words} in time, and count as the "
                f"duration, {duration:g} s."
            )
    own = [axis for axis in missing.dims if axis not in runs.failed.dims]
    if own:  # Such as an exponent at time 0, which no start has.
        missing = missing & (~missing.all(runs.failed.dims) | missing.all() | gone)
    missing = missing.any(own)
    gone = gone.broadcast_like(data).any(own)
    counts = {
        "failed": missing & (runs.failed > 0),
        "were withheld": gone,
        f"had no value ({words})": missing & ~gone & (runs.failed == 0),
    }
    if gaps := [f"{int(each.sum()):,} {what}" for what, each in counts.items() if each.any()]:
        notes.append(
            f"Of {missing.size:,} starts, {listed(gaps)}. The rows of the base sample that hold "
            "them are left out."
        )
    return data, notes + ([how_to_keep_typical_values] if gone.any() else [])


def _indices(data: xr.DataArray, inputs: list[str]) -> dict[str, xr.Variable]:
    member = data.dims.index("member")
    outer, own = data.dims[:member], data.dims[member + 1 :]
    shape = data.shape[:member] + data.shape[member + 1 :]
    points = int(np.prod(data.shape[:member]))
    cells = data.values.reshape(points, len(inputs) + 2, -1, *data.shape[member + 1 :] or (1,))
    step = max(1, _PIECE // data.sizes["member"])
    kind = data.attrs.get("accuracy", 0), has_trait(data.attrs, "circular")
    pieces = [
        sobol_indices(np.ascontiguousarray(cell[..., first : first + step].swapaxes(1, 2)), *kind)
        for cell in cells
        for first in range(0, cell.shape[-1], step)
    ]
    name, words = data.name, data.attrs["long_name"]
    shared = {"origin": "sensitivity"} | ({"own_axis": own[0]} if own else {})
    found = {}
    for order in ("first", "total"):
        values = np.concatenate([getattr(piece, order) for piece in pieces], axis=1)
        index = f"{name}_{order}_order"
        links = {"lower_bound": f"{index}_low", "upper_bound": f"{index}_high", "of": name}
        ends = {"": "", "_low": ", lower 95% bound", "_high": ", upper 95% bound"}
        for (end, bound), each in zip(ends.items(), values, strict=True):
            about = described(f"{order}-order index of {words}{bound}") | shared
            variable = xr.Variable((*outer, *own, "input"), each.reshape(*shape, -1), about)
            found[index + end] = variable.transpose(*outer, "input", *own)
        found[index].attrs |= links | main_trait(data)
    ranking = coded(f"whether the indices of {words} rank the inputs", RANKINGS)
    samples = described(f"rows of the base sample used for {words}")
    mean = described(f"mean of {words}", data.attrs["units"])
    spread = described(f"standard deviation of {words}", data.attrs["units"])
    ends_with = {"ranking": ranking, "samples": samples, "mean": mean, "spread": spread}
    for end, about in ends_with.items():
        values = np.concatenate([getattr(piece, end) for piece in pieces])
        found[f"{name}_{end}"] = xr.Variable((*outer, *own), values.reshape(shape), about | shared)
    return found


def _analyse(config: Config, runs: xr.Dataset, names: list[str]) -> xr.Dataset:
    variables: dict[str, xr.Variable] = {}
    notes = {}
    filled = without_padding(runs)
    shrunk = [axis for axis, size in filled.sizes.items() if size == 1 < runs.sizes[axis]]
    runs = filled.squeeze(shrunk, drop=True)
    for name in names:
        duration = config.measures()[runs[name].attrs["origin"]]["duration"]
        data, notes[name] = _with_times_capped(runs, name, duration)
        variables |= _indices(data, config.inputs())
    axes = {axis for each in variables.values() for axis in each.dims}
    coords = {axis: runs[axis].variable for axis in runs.coords if axis in axes}
    coords["input"] = xr.Variable("input", config.inputs(), {"long_name": "input"})
    about = runs.attrs | {"config": config.yaml(), "kind": "sensitivity"}
    study = xr.Dataset(variables, coords, about)
    return study.assign_attrs(summary=summary(config, study, notes))
