"""Poincaré sections, with a colour for each orbit."""

import matplotlib as mpl
import xarray as xr
from matplotlib.figure import SubFigure

from ..._engine import InputError
from ..._results import config_of
from ..selection import (
    MEMBERS,
    parts,
    start_axes,
)
from ..style import (
    Look,
    Panels,
)
from .base import Additions, Drawer


def _draw_sections(figure: SubFigure, panels: Panels, name: str, look: Look) -> None:
    options = config_of(panels[0][1]).measures()["poincare"]
    other = 3 - int(options["arm"])
    for axes, result in panels:
        for i, start in enumerate(parts(result, start_axes(result), 200)):
            color = mpl.colormaps["turbo"](i * 0.618 % 1)
            axes.plot(
                start[f"section_theta{other}"],
                start[f"section_p{other}"],
                ".",
                color=color,
                ms=1.3,
                mew=0,
                rasterized=True,
            )
        if not result.section_count.any():
            axes.text(0.5, 0.5, "no crossings", ha="center", transform=axes.transAxes)
        axes.set(xlabel=f"angle of arm {other} (rad)", ylabel=f"momentum of arm {other} (J s)")
    turning = "counter-clockwise" if options["direction"] == "forward" else "clockwise"
    figure.supxlabel(
        f"where arm {options['arm']} passes {float(options['at']):.4g} rad {turning}; "
        "a colour for each orbit",
        size=8.5,
        color="0.3",
    )


class Poincare(Additions):
    def own_figure(self, result: xr.Dataset, name: str) -> tuple[Drawer, list[str]] | None:
        if name == "section_time":
            raise InputError("section_time has no figure; the angle on it draws the section")
        if "crossing" not in result[name].dims:
            return None
        # Orbits of one energy share a section, and so do those of a sweep over starts.
        shared = (*MEMBERS, *config_of(result).axes_of_states())
        return _draw_sections, [
            axis for axis in start_axes(result[name]) if axis.removeprefix("start_") not in shared
        ]
