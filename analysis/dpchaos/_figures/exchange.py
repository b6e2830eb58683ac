"""How the energy passes between the arms."""

import xarray as xr

from .page import Page
from .selection import start_axes
from .trajectory import draw_arms, has_motion

NEEDS = "one start's trajectory with the variables theta1, theta2, energy1 and energy2"
WORDS = "the figure of energy exchange"
_DRAWN = ("theta1", "theta2", "energy1", "energy2")


def fits(result: xr.Dataset) -> bool:
    return has_motion(result, _DRAWN) and not start_axes(result)


def is_best(result: xr.Dataset) -> bool:
    return True


def draw(page: Page) -> None:
    height = 3 if page.is_narrow() else 1.9
    top, bottom = page.new_figure(
        3.6 if page.is_narrow() else 7, height if page.is_narrow() else 2 * height
    ).subplots(2)
    draw_arms(page.look, top, page.result, "theta")
    keys = draw_arms(page.look, bottom, page.result, "energy")[1]
    bottom.set_ylim(bottom=0)
    place = page.whole()
    place.keys = keys
    place.share("x")
    page.figure.align_ylabels()
