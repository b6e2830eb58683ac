"""How the energy passes between the arms."""

import xarray as xr

from .._figures.page import Page
from .._figures.selection import start_axes
from .recipe import Recipe
from .trajectory import draw_arms, has_motion

_DRAWN = ("theta1", "theta2", "energy1", "energy2")


def _fits(result: xr.Dataset) -> bool:
    return has_motion(result, _DRAWN) and not start_axes(result)


def _draw(page: Page) -> str:
    top, bottom = page.new_figure(*((3.6, 3) if page.is_narrow() else (7, 3.8))).subplots(2)
    draw_arms(page.look, top, page.result, "theta")
    keys = draw_arms(page.look, bottom, page.result, "energy")[1]
    bottom.set_ylim(bottom=0)
    place = page.whole()
    place.keys = keys
    place.share("x")
    page.figure.align_ylabels()
    return "the figure of energy exchange"


_NEEDS = "one start's trajectory with the variables theta1, theta2, energy1 and energy2"
EXCHANGE = Recipe("exchange", _NEEDS, _draw, _fits)
