"""Poincaré sections."""

import numpy as np
import xarray as xr

from ..._results import config_of, numbers_of
from ..._words import value_text
from ..look import MOST_NAMED, Look, line_width
from ..page import Keys, Style
from ..reruns import of_same_pendulum
from ..scales import Panel
from ..selection import MEMBERS, parts, start_axes
from .base import Additions


def _changes_energy(result: xr.Dataset, axis: str) -> bool:
    """By over 1%. The curves of such orbits cross, so they are no one section."""
    config = config_of(result)
    middle = {each: result.sizes[each] // 2 for each in start_axes(result) if each != axis}
    line = result.drop_dims("crossing").isel(middle)
    if "initial_energy" in line:
        energies = line.initial_energy.values
    else:
        starts = [numbers_of(start) for start in parts(line, [axis], 9)]
        energies = np.array(
            config.energies(0, {key: [each[key] for each in starts] for key in starts[0]})
        )
    energies = energies[np.isfinite(energies)]
    return bool(energies.size and np.ptp(energies) > 0.01 * energies.max())


def _rate_beside(result: xr.Dataset, angle: str) -> str:
    return angle.replace("theta", "omega" if "section_omega1" in result else "p")


def draw_own_points(panel: Panel, energy: float, lowest: float) -> Keys:
    """Of random orbits, on a map of a section. The angles lie in the turn above `lowest`."""
    result = panel.result
    section = config_of(result).section()
    modes = of_same_pendulum(result, {"linear": {}}, 1e-9).mode_frequency.values
    swing = 2 * np.pi / modes[modes > 0].min() if modes.any() else 2 * np.pi
    measures = {"poincare": section | {"points": 400}}
    found = of_same_pendulum(
        result, measures, 800 * swing, tolerance=1e-10, members=80, energy=energy
    )
    angle, momentum = (
        found[f"section_{each}{3 - section['arm']}"].values.ravel() for each in ("theta", "p")
    )
    sides = [(angle - lowest) % (2 * np.pi) + lowest, momentum]
    if panel.x.data.attrs["units"] != "rad":
        sides.reverse()
    style: Style = {
        "ms": line_width(0.9),
        "mew": 0,
        "rasterized": True,
        "scalex": False,
        "scaley": False,
    }
    return {
        "points of 80 random orbits": panel.plot(sides[0], sides[1], ".", color="#35e0e8", **style)
    }


class Poincare(Additions):
    noise = 1e-4

    def keeps_apart(self, result: xr.Dataset, axis: str) -> bool:
        return _changes_energy(result, axis)

    def is_scattered(self, name: str) -> bool:
        return name != "section_count"

    def sides(self, result: xr.Dataset, name: str) -> tuple[str, str] | None:
        if "crossing" not in result[name].dims:
            return None
        for axis in sorted(start_axes(result), key=result.sizes.__getitem__, reverse=True):
            is_long = axis in MEMBERS or (axis != "case" and result.sizes[axis] > MOST_NAMED)
            if is_long and _changes_energy(result, axis):
                return "initial_energy" if axis in MEMBERS else axis, name
        other = 3 - int(config_of(result).measures()["poincare"]["arm"])
        angle, momentum = f"section_theta{other}", _rate_beside(result, f"section_theta{other}")
        return angle, momentum if name == angle else name

    def least_span(self, result: xr.Dataset, name: str) -> float:
        """A constant momentum means a periodic orbit, whose angle is then not worth magnifying."""
        if not name.startswith("section_theta"):
            return 0
        momenta = result[_rate_beside(result, name)]
        return 0.2 if momenta.max() - momenta.min() < self.noise * abs(momenta).max() else 0

    def short_name(self, data: xr.DataArray) -> str:
        return str(data.attrs.get("long_name", "")).removesuffix(" on the section")

    def about_points(self, result: xr.Dataset, look: Look) -> str:
        options = config_of(result).measures()["poincare"]
        way = ("forward", "backward", "both").index(options["direction"])
        if where := options["where"].strip('"'):
            verb = ("rises through", "falls through", "passes")[way]
            return f"where {where} {verb} {float(options['at']):g}"
        at = xr.DataArray(float(options["at"]), attrs={"units": "rad"})
        turning = ("counter-clockwise", "clockwise", "either way")[way]
        return f"where arm {options['arm']} passes {value_text(at, look.angles_of(at))} {turning}"
