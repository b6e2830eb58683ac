"""Poincaré sections."""

import xarray as xr

from ..._results import config_of
from ..._words import value_text
from ..look import Look
from .base import Additions


class Poincare(Additions):
    noise = 1e-4

    def sides(self, result: xr.Dataset, name: str) -> tuple[str, str] | None:
        if "crossing" not in result[name].dims:
            return None
        other = 3 - int(config_of(result).measures()["poincare"]["arm"])
        angle, momentum = f"section_theta{other}", f"section_p{other}"
        return angle, momentum if name == angle else name

    def least_span(self, result: xr.Dataset, name: str) -> float:
        """A constant momentum means a periodic orbit, whose angle is then not worth magnifying."""
        if not name.startswith("section_theta"):
            return 0
        momenta = result[name.replace("theta", "p")]
        return 0.2 if momenta.max() - momenta.min() < self.noise * abs(momenta).max() else 0

    def short_name(self, data: xr.DataArray) -> str:
        return str(data.attrs.get("long_name", "")).removesuffix(" on the section")

    def about_points(self, result: xr.Dataset, look: Look) -> str:
        options = config_of(result).measures()["poincare"]
        at = xr.DataArray(float(options["at"]), attrs={"units": "rad"})
        turning = "counter-clockwise" if options["direction"] == "forward" else "clockwise"
        return f"where arm {options['arm']} passes {value_text(at, look.angles_of(at))} {turning}"
