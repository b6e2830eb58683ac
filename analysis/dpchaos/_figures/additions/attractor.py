"""The basins on a map, each named after its attractor."""

from collections import Counter
from fractions import Fraction

import numpy as np
import xarray as xr

from ..._numerics.basins import fates_of, largest_basins
from ..selection import MEMBERS, swept_axes
from .base import Additions
from .strobe import changing_axes

_MOST_BASINS = 11  # Colours that can be told apart.
_MOST_STARTS = 2e7


def _signed(number: float) -> str:
    fraction = Fraction(number).limit_denominator(64)
    return "+" * (fraction > 0) + str(fraction)


def _words(fate: dict[object, float]) -> str:
    if "turns1" in fate:
        return f"turns {_signed(fate['turns1'])} and {_signed(fate['turns2'])}"
    if np.isnan(fate["attractor_period"]):
        angles = np.array([fate[f"attractor_theta{arm}"] for arm in "12"])
        return "at rest at {:.0f}° and {:.0f}°".format(*(np.degrees(angles).round() % 360))
    turns = [fate["rotation1"], fate["rotation2"]]
    return f"period {fate['attractor_period']:.0f} " + (
        "with rotation {} and {}".format(*map(_signed, turns)) if any(turns) else "swing"
    )


def _told_apart(words: list[str]) -> list[str]:
    """Such as a swing and its mirror image."""
    counts = Counter(words)
    return [
        each + f" ({chr(ord('A') + words[:i].count(each))})" * (counts[each] > 1)
        for i, each in enumerate(words)
    ]


class Attractor(Additions):
    def is_scattered(self, name: str) -> bool:
        return name not in ("settling_time", "attractor_outcome")

    def with_derived(self, result: xr.Dataset) -> xr.Dataset:
        fates = fates_of(result, "attractor")
        is_whole = {"attractor_outcome", "attractor_period"} <= set(result) and len(fates) in (2, 7)
        if not is_whole or "basin" in result or result.failed.size > _MOST_STARTS:
            return result
        outcome = result.attractor_outcome
        meanings = outcome.flag_meanings.split()
        is_drawn = any(str(name).startswith("drawn_") for name in result)
        if changing_axes(result) or "case" in result.dims or is_drawn:
            # An attractor moves with the pendulum and its drive, so only its kind can be compared.
            is_rest = outcome == meanings.index("at_rest")
            fates = [each if each.units == "1" else each.where(is_rest) for each in fates]
        settled = np.flatnonzero(result.settling_time.notnull())
        values = np.array([each.values.ravel()[settled] for each in fates])
        basins = largest_basins(fates, values, _MOST_BASINS)
        names = [each.name for each in fates]
        words = [_words(dict(zip(names, values[:, each[0]], strict=True))) for each in basins]
        words = ["other attractors", *_told_apart(words), "not settled"]
        codes = np.full(outcome.size, len(words) - 1, np.int8)
        codes[settled] = 0
        for code, basin in enumerate(basins, 1):
            codes[settled[basin]] = code
        about = {
            "long_name": "turns of arms 1 and 2 until they rest"
            if len(fates) == 2
            else "attractor",
            "units": "1",
            "origin": "attractor",
            "flag_values": np.arange(len(words), dtype=np.int8),
            "flag_meanings": " ".join(each.replace(" ", "_") for each in words),
        }
        result = result.assign(basin=(outcome.dims, codes.reshape(outcome.shape), about))
        if len(swept_axes(result)) > 1 and not set(MEMBERS) & set(result.dims):
            result.variables["basin"].attrs["traits"] = "main"
            for name in ("attractor_period", "settling_time"):
                traits = result[name].attrs.get("traits", "").replace("main", "")
                result[name] = result[name].assign_attrs(traits=traits)
        return result
