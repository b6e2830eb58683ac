"""The cuts of an orbit's manifolds, and the homoclinic points at which they cross."""

import numpy as np
import xarray as xr

from .._figures.additions import manifold
from .._figures.look import ink, line_width
from .._figures.page import Keys, Page, Style, line_key, set_title
from .._figures.scales import Panel, Scale
from .._figures.selection import start_axes
from .._results import case_of, config_of, numbers_of
from .._words import value_text
from .recipe import Recipe

_WAYS = {"forward": "counter-clockwise", "backward": "clockwise"}
_MOST_MARKS = 300


def _fits(result: xr.Dataset) -> bool:
    return "manifold_time" in result and "point" in result.dims and not start_axes(result)


def _draw_edge(panel: Panel) -> Keys:
    result, (arm, at) = panel.result, manifold.section_of(panel.result)
    config = config_of(result).on_section(arm, at, result.manifold_energy.item())
    numbers = numbers_of(result)
    angles = np.linspace(-np.pi, np.pi, 2001)

    def margins(momentum: float) -> np.ndarray:
        own: Style = {f"theta{3 - arm}": angles, f"momentum{3 - arm}": momentum}
        own["energy"] = own["energy_ratio"] = result.manifold_energy.item()
        columns = {
            key: np.broadcast_to(each, angles.shape).tolist()
            for key, each in (numbers | own).items()
        }
        return np.array(config.section_margins(case_of(result), columns))

    # The margin falls with the square of the momentum.
    size = abs(panel.y.data).max().item()
    squares = size**2 * margins(0) / (margins(0) - margins(size))
    is_shown = np.convolve(squares >= 0, np.ones(3), "same") > 0
    edge = np.where(is_shown, np.sqrt(np.maximum(squares, 0)), np.nan)
    for sign in (1, -1):
        panel.plot(angles, sign * edge, color=ink(0.45), lw=line_width(0.7))
    return {"edge of the shell": line_key(ink(0.45))}


def _draw(page: Page) -> str:
    result, look = page.result, page.look
    angle, momentum = manifold.coordinates(result)
    arm, at = manifold.section_of(result)
    directions = [each for each in _WAYS if manifold.goes(result, each).any()]
    (place,) = page.lay_out([len(directions)], square=True)
    x, y = Scale(look, angle, side="x"), Scale(look, momentum, side="y")
    for axes, direction in zip(place.axes, directions, strict=True):
        panel = Panel(axes, result, x, y).set_up()
        set_title(axes, _WAYS[direction])
        cuts = {kind: list(manifold.chords(result, kind, direction)) for kind in manifold.KINDS}
        for kind, (sides, color) in manifold.KINDS.items():
            chosen = manifold.goes(result, direction) & result.side.isin(sides)
            across, up = (each.where(chosen).values.ravel() for each in (angle, momentum))
            panel.plot(across, up, ".", color=color, ms=line_width(0.9), mew=0, rasterized=True)
            place.keys |= manifold.draw_cuts(panel, cuts[kind], kind)
        if np.ptp(angle.values[angle.notnull().values]) > 0.3:
            place.keys |= _draw_edge(panel)
        points = manifold.meetings(*map(np.concatenate, cuts.values()))
        if points.size:
            size = line_width(3.6 if len(points) <= _MOST_MARKS else 1.2)
            style: Style = {
                "ms": size,
                "mfc": ink(),
                "mec": ink(0),
                "mew": 0.15 * size,
                "zorder": 4,
            }
            place.keys["homoclinic point"] = panel.plot(*points.T, "o", **style)
    place.share("xy")
    where = xr.DataArray(at, attrs={"units": "rad"})
    page.say(
        f"the orbit of {result.manifold_period.item():.6g} s "
        f"at {result.manifold_energy.item():.6g} J, "
        f"cut where arm {arm} passes {value_text(where, look.angles_of(where))}"
    )
    return "the figure of manifolds"


MANIFOLD = Recipe("manifold", "the measure manifold, for one start", _draw, _fits)
