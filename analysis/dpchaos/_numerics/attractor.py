"""The basins in a result of `attractor`, each named after its attractor."""

from collections import Counter
from fractions import Fraction

import numpy as np
import xarray as xr

from .._engine import InputError
from .._results import STATE, Array, config_of
from .._trust import warn_of_withheld
from .._words import coded
from .fates import fates_of, largest_basins

_MOST_BASINS = 11  # Colours that can be told apart.
_MOST_PARTS = 12
_WITHOUT_BASIN = {"unresolved": "unresolved", "unstable": "stays on an unstable rest"}


def _signed(number: float) -> str:
    fraction = Fraction(number).limit_denominator(64)
    return f"+{fraction}" if fraction > 0 else str(fraction)


def _words(fate: dict[object, float], arms: str) -> str:
    if "turns1" in fate:
        return "turns " + " and ".join(_signed(fate[f"turns{arm}"]) for arm in arms)
    if np.isnan(fate["attractor_period"]):
        angles = np.degrees([fate[f"attractor_theta{arm}"] for arm in arms]).round() % 360
        return "at rest at " + " and ".join(f"{each:.0f}°" for each in angles)
    turns = [fate[f"rotation{arm}"] for arm in arms]
    motion = "with rotation " + " and ".join(map(_signed, turns)) if any(turns) else "swing"
    return f"period {fate['attractor_period']:.0f} {motion}"


def _named_basins(fates: list[xr.DataArray], values: Array, arms: str) -> dict[str, Array]:
    """Letters tell apart those of one kind, such as a swing and its mirror image."""
    found = largest_basins(fates, values, _MOST_BASINS)
    names = [each.name for each in fates]
    words = [_words(dict(zip(names, values[:, each[0]], strict=True)), arms) for each in found]
    letters = [chr(ord("A") + words[:i].count(each)) for i, each in enumerate(words)]
    return {
        f"{each} ({letter})" if words.count(each) > 1 else each: basin
        for each, letter, basin in zip(words, letters, found, strict=True)
    }


def _parts(result: xr.Dataset) -> tuple[list[str], bool]:
    """The short axes that change the pendulum or its drive, and whether anything else does."""
    sizes = {str(axis): size for axis, size in result.attractor_outcome.sizes.items()}
    fixed = {*config_of(result).axes_of_states(), "member", "start"}
    keys = config_of(result).keys_by_name()
    changing = [axis for axis in sizes if keys.get(axis, axis) not in fixed]
    short: list[str] = []
    for axis in sorted(changing, key=sizes.__getitem__):
        count = np.prod([sizes[each] for each in (*short, axis)])
        if count <= _MOST_PARTS and count < result.attractor_outcome.size:
            short.append(axis)
    is_drawn = any(key not in STATE for name, key in keys.items() if name in result.data_vars)
    return short, len(short) < len(changing) or is_drawn


def has_basins(result: xr.Dataset) -> bool:
    is_whole = {"attractor_outcome", "attractor_period", "settling_time"} <= set(result)
    return is_whole and "kind" not in result.attrs and len(fates_of(result, "attractor")) in (2, 7)


def basins(result: xr.Dataset) -> xr.Dataset:
    """Sorts the starts of a result of `attractor` by the attractor that they reach.

    Returns `basin`, which has a code for each of the eleven largest basins, and their `share` of
    the starts, on the axis `attractor` of their names. Each case, and each value of a short axis of
    the pendulum or the drive, has its own shares. Where those change in any other way, the
    attractors move, and only their kinds are told apart.
    """
    if not isinstance(result, xr.Dataset) or not has_basins(result):
        raise InputError("basins need a result of the measure attractor, with all its variables")
    fates, outcome = fates_of(result, "attractor"), result.attractor_outcome
    arms = "1" if config_of(result).is_single() else "12"
    apart, by_kind = _parts(result)
    if by_kind:
        is_rest = outcome == outcome.flag_meanings.split().index("at_rest")
        fates = [each if each.units == "1" else each.where(is_rest) for each in fates]
    order = [*apart, *(axis for axis in outcome.dims if axis not in apart)]
    count = int(np.prod([outcome.sizes[axis] for axis in apart]))
    values = np.array([each.transpose(*order).values.reshape(count, -1) for each in fates])
    is_settled = result.settling_time.notnull().transpose(*order).values.reshape(count, -1)

    found = [_named_basins(fates, values[:, i, each], arms) for i, each in enumerate(is_settled)]
    sizes: Counter[str] = Counter()
    for part in found:
        sizes.update({name: basin.size for name, basin in part.items()})
    names = ["other attractors", *dict(sizes.most_common(_MOST_BASINS)), "not settled"]
    codes = np.where(is_settled, 0, len(names) - 1).astype(np.int8)
    warn_of_withheld(result, ["settling_time"])
    outcomes = outcome.transpose(*order).values.reshape(count, -1)
    for code, meaning in enumerate(outcome.flag_meanings.split()):
        if meaning in _WITHOUT_BASIN and (outcomes == code).any():
            codes[outcomes == code] = len(names)
            names.append(_WITHOUT_BASIN[meaning])
    for i, part in enumerate(found):
        for name in set(part) & set(names):
            codes[i, np.flatnonzero(is_settled[i])[part[name]]] = names.index(name)

    words = "kind of attractor" if by_kind else "attractor"
    if "turns1" in result:
        words = "turns of arms 1 and 2 to rest" if arms == "12" else "turns of the arm to rest"
    about = coded(words, names) | {"origin": "attractor"}
    shape = [outcome.sizes[axis] for axis in order]
    shares = np.array([np.bincount(each, minlength=len(names)) / each.size for each in codes])
    basin = xr.Variable(order, codes.reshape(shape), about).transpose(*outcome.dims)
    share = xr.Variable([*apart, "attractor"], shares.reshape(*shape[: len(apart)], -1))
    return xr.Dataset({"basin": basin, "share": share}, {**outcome.coords, "attractor": names})
