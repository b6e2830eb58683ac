"""Poincaré sections, with a colour for each orbit."""

import matplotlib as mpl
import xarray as xr
from matplotlib.figure import SubFigure

from ..._engine import InputError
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
    for axes, result in panels:
        for i, start in enumerate(parts(result, start_axes(result), 200)):
            color = mpl.colormaps["turbo"](i * 0.618 % 1)
            axes.plot(
                start.section_theta2,
                start.section_p2,
                ".",
                color=color,
                ms=1.3,
                mew=0,
                rasterized=True,
            )
        if not result.section_count.any():
            axes.text(0.5, 0.5, "no crossings", ha="center", transform=axes.transAxes)
        axes.set(xlabel="angle of arm 2 (rad)", ylabel="momentum of arm 2 (J s)")
    figure.supxlabel(
        "where arm 1 passes the vertical to the right; a colour for each orbit",
        size=8.5,
        color="0.3",
    )


class Poincare(Additions):
    def own_figure(self, result: xr.Dataset, name: str) -> tuple[Drawer, list[str]] | None:
        if name == "section_time":
            raise InputError("section_time has no figure; section_theta2 draws the section")
        if "crossing" not in result[name].dims:
            return None
        # Orbits of one energy share a section, and so do those of a sweep over starts.
        axes = start_axes(result[name])
        return _draw_sections, [
            axis for axis in axes if axis not in MEMBERS and not axis.startswith("start_")
        ]
