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
    nearest = np.floor(np.nan_to_num([first, second]) * steps / (2 * np.pi) + 0.5)
    column, row = nearest.astype(int) % steps
    return np.asarray(np.insert(table[row * steps + column], 3, 255, axis=-1))


def add_key(look: Look, place: Place, result: xr.Dataset) -> None:
    """The square of colours that takes the place of a colour bar."""
    _ = look.options.colors  # They are "angles", and so are used here.
    axes, _ = make_axes(place.axes, fraction=0.2, aspect=1, pad=0.03)
    turn = np.linspace(-np.pi, np.pi, 129)
    x = Scale(look, result[ANGLES[0]], turn, name="θ₁")
    y = Scale(look, result[ANGLES[1]], turn, name="θ₂")
    extent = (*x(turn[[0, -1]]), *y(turn[[0, -1]]))
    axes.imshow(colors_of(*np.meshgrid(turn, turn)), origin="lower", extent=extent)
    x.apply(axes, "x")
    y.apply(axes, "y")
