"""The cuts of stable and unstable manifolds, as curves on their section."""

from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.collections import LineCollection

from ..._engine import InputError
from ..._results import Array, config_of
from ..look import line_width
from ..page import Keys, line_key
from ..scales import Panel, meanings_of

KINDS = {"unstable": ([0, 1], "#e8442e"), "stable": ([2, 3], "#1fa8ff")}
_LONGEST_CHORD = 0.02  # Of the section's size. Points that are further apart are not joined.


def section_of(result: xr.Dataset) -> tuple[int, float]:
    """Its arm and its angle."""
    options = config_of(result).measures()["manifold"]
    return int(options["arm"]), float(options["at"])


def energy_of(result: xr.Dataset) -> float:
    return float(result.manifold_energy)


def coordinates(result: xr.Dataset) -> tuple[xr.DataArray, xr.DataArray]:
    """The other arm's angle and momentum. Raises InputError if there is nothing to draw."""
    outcome = meanings_of(result.manifold_outcome)[int(result.manifold_outcome)]
    if outcome != "cut":
        cause = "there is no periodic orbit of that energy" if outcome == "no orbit" else outcome
        raise InputError(f"there are no manifolds to draw: {cause}")
    other = 3 - section_of(result)[0]
    return result[f"manifold_theta{other}"], result[f"manifold_p{other}"]


def goes(result: xr.Dataset, direction: str) -> xr.DataArray:
    """Which points cross the section "forward", or "backward"."""
    rate = result[f"manifold_omega{section_of(result)[0]}"]
    return rate > 0 if direction == "forward" else rate < 0


def chords(
    result: xr.Dataset, kind: str, direction: str, lowest: float = -np.pi
) -> Iterator[Array]:
    """For each cut, its straight pieces, with the axes (piece, end, coordinate).

    The angles lie in the turn above `lowest`.
    """
    angle, momentum = coordinates(result)
    sizes = np.array([2 * np.pi, 2 * abs(momentum).max().item()])
    points = xr.concat([(angle - lowest) % (2 * np.pi) + lowest, momentum], "coordinate")
    points = points.where(goes(result, direction))
    for axis in {"side", "cut"} - set(points.dims):
        points = points.expand_dims(axis)
    points = points.isel(side=np.isin(points.side, KINDS[kind][0]))
    for cut in points.transpose("cut", "side", "point", "coordinate").values:
        pieces = np.stack([cut, np.roll(cut, -1, axis=1)], axis=2).reshape(-1, 2, 2)
        lengths = np.linalg.norm((pieces[:, 1] - pieces[:, 0]) / sizes, axis=1)
        yield pieces[lengths < _LONGEST_CHORD]


def meetings(first: Array, second: Array) -> Array:
    """The points at which the chords of one set cross those of another."""
    from scipy.spatial import KDTree

    if not (first.size and second.size):
        return np.empty((0, 2))
    sizes = np.ptp(np.concatenate([first, second]), axis=(0, 1)) + 1e-300
    found = []
    # Two chords that cross have their middles within the length of the longer.
    for long, short, is_longer in ((first, second, np.greater_equal), (second, first, np.greater)):
        lengths, others = (
            np.linalg.norm(np.diff(each, axis=1)[:, 0] / sizes, axis=1) for each in (long, short)
        )
        near = KDTree(short.mean(1) / sizes).query_ball_point(long.mean(1) / sizes, lengths)
        i = np.repeat(np.arange(len(near)), [len(each) for each in near])
        j = np.concatenate(list(near)).astype(int)
        a, b, gap = long[i, 1] - long[i, 0], short[j, 1] - short[j, 0], short[j, 0] - long[i, 0]
        with np.errstate(invalid="ignore", divide="ignore"):
            s, t = _cross(gap, b) / _cross(a, b), _cross(gap, a) / _cross(a, b)
        hits = (s >= 0) & (s < 1) & (t >= 0) & (t < 1) & is_longer(lengths[i], others[j])
        found.append(long[i[hits], 0] + s[hits, None] * a[hits])
    return np.concatenate(found)


def _cross(a: Array, b: Array) -> Array:
    return np.asarray(a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0])


def draw_cuts(panel: Panel, cuts: list[Array], kind: str, is_on_map: bool = False) -> Keys:
    """Later cuts are thinner. On a map, each has an edge that sets it off from any colour."""
    order = slice(None, None, 1 if panel.x.data.attrs.get("units") == "rad" else -1)
    color = KINDS[kind][1]
    for number, pieces in enumerate(cuts):
        across, up = pieces[..., order].transpose(2, 0, 1)
        width = line_width(max(1.2 * 0.7**number, 0.4))
        points = list(np.stack([panel.x(across), panel.y(up)], -1))
        for edge, shade, height in ((0.7, "white", 2), (0, color, 3))[0 if is_on_map else 1 :]:
            lines = LineCollection(points, colors=shade, linewidths=width + edge, zorder=height)
            lines.set(capstyle="round", rasterized=True)
            panel.axes.add_collection(lines, autolim=not is_on_map)
    return {f"{kind} manifold": line_key(color)} if any(each.size for each in cuts) else {}
