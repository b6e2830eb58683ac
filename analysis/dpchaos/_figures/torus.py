"""One colour for both angles of a trajectory."""

import numpy as np
import xarray as xr
from matplotlib.colorbar import make_axes

from .._engine import torus_colors
from .._results import STATE, Array
from .look import Look, rgb_table
from .page import Place
from .scales import Scale

ANGLES = STATE[:2]


def colors_of(first: Array, second: Array) -> Array:
    """As RGBA bytes."""
    table = rgb_table(torus_colors())
    steps = round(len(table) ** 0.5)
    column, row = (
        np.floor(np.nan_to_num(each) * steps / (2 * np.pi) + 0.5).astype(int) % steps
        for each in (first, second)
    )
    return np.asarray(np.insert(table[row * steps + column], 3, 255, axis=-1))


def add_key(look: Look, place: Place, result: xr.Dataset) -> None:
    look.take("colors")
    axes, _ = make_axes(place.axes, fraction=0.2, aspect=1, pad=0.03)
    turn = np.linspace(-np.pi, np.pi, 129)
    x, y = (
        Scale(look, result[name], turn, name=symbol)
        for name, symbol in zip(ANGLES, ("θ₁", "θ₂"), strict=True)
    )
    extent = (*x(turn[[0, -1]]), *y(turn[[0, -1]]))
    axes.imshow(colors_of(*np.meshgrid(turn, turn)), origin="lower", extent=extent)
    x.apply(axes, "x")
    y.apply(axes, "y")
