"""Families of periodic orbits: their periods beside the linear theory, and their stability."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from .._engine import InputError
from .._figures import curves
from .._figures.chart import Chart, completed
from .._figures.look import MOST_NAMED, grown, ink, line_width
from .._figures.options import SADDLES, FigureOptions, opened, sources_in
from .._figures.page import Keys, Page, Place, Style, line_key
from .._figures.reruns import of_same_pendulum
from .._figures.scales import Panel, Scale, Side, meanings_of
from .._figures.selection import is_run, parts, squeezed, start_axes
from .._results import STATE, Array, config_of
from .._words import joined
from .overview import main_variables
from .recipe import Recipe, unless_placed

_MARKERS = {"fold": "s", "pitchfork": "o", "period doubling": "D"}


def _fits(result: xr.Dataset) -> bool:
    is_whole = "family_period" in result and {"orbit", "bifurcation"} <= set(result.dims)
    return is_whole and is_run(result) and result.failed.size <= MOST_NAMED


def _is_default(result: xr.Dataset, options: FigureOptions) -> bool:
    return unless_placed(result, replace(options, x=None))


def _origin(start: xr.Dataset) -> str:
    return str(config_of(start).measures()["family"]["from"])


def _branches(start: xr.Dataset) -> list[xr.Dataset]:
    """Those that have orbits, with their amplitudes. Without branches, it is the family itself."""
    found = [start]
    if "branch" in start.dims:
        found = [start.isel(branch=i) for i in range(start.sizes["branch"])]
    found = [each for each in found if each.family_period.notnull().any()]
    # The amplitude counts from the rest position, which is at pi for an arm with a counterweight.
    is_swing = found and _origin(start) != "start"
    rest = np.pi * np.round(found[0].family_theta1.values[0] / np.pi) if is_swing else 0
    about = {"units": "rad", "long_name": "amplitude of arm 1"}
    return [
        each.assign(
            family_amplitude=abs(each.family_theta1 - rest).assign_attrs(about),
            bifurcation_amplitude=abs(each.bifurcation_theta1 - rest).assign_attrs(about),
        )
        for each in found
    ]


def _say_how_it_ends(page: Page, words: str, branches: list[xr.Dataset], start: xr.Dataset) -> None:
    meanings, root = meanings_of(start.family_end), branches[0]
    if root.family_end > 0:
        end = meanings[int(root.family_end)]
        page.say(f"the {words} ends at {root.family_end_energy.item():.4g} J: {end}")
    if "branch" not in start.dims:
        return
    ends = [meanings[int(each)] for each in start.family_end.dropna("branch").values[1:]]
    for end in dict.fromkeys(each for each in ends if each != meanings[0]):
        page.say(f"{ends.count(end)} of its {len(ends)} branches: {end}")
    if left_out := int(start.branches_left_out):
        page.say(f"{left_out} more branches were not followed")


def _named_trees(page: Page, results: list[xr.Dataset]) -> dict[str, list[xr.Dataset]]:
    named: dict[str, list[xr.Dataset]] = {}
    for result in results:
        for start in parts(result, start_axes(result), MOST_NAMED):
            origin = _origin(start)
            name = (
                "" if origin == "start" else f"{origin} {'family' if origin in SADDLES else 'mode'}"
            )
            cuts = [
                *start_axes(result),
                *(["branch"] if "branch" in start.coords and not start.branch.dims else []),
            ]
            words = joined(name, page.look.position(start, cuts))
            if not (branches := _branches(start)):
                page.say(f"no orbit was found for {words or 'the start'}")
                continue
            words = words or f"family from {branches[0].family_energy[0].item():.4g} J"
            words += f" ({len(named) + 1})" if words in named else ""
            named[words] = branches
            _say_how_it_ends(page, words, branches, start)
    if not named:
        raise InputError("there is no family to draw, because no orbit was found to start from")
    return named


def _generations(branches: list[xr.Dataset]) -> list[int]:
    found: dict[float, int] = {}
    for each in branches:
        found[float(each.get("branch", 0))] = (
            found.get(float(each.get("branch_parent", -1)), -1) + 1
        )
    return list(found.values())


def _join_to_parent(
    panels: dict[str, Panel], branch: xr.Dataset, quantity: str, color: str
) -> None:
    """At a period doubling, the branch begins with twice the period and another stability."""
    x, period = (branch[f"family_{name}"].values[0] for name in (quantity, "period"))
    for name, ends in (("period", [period / 2, period]), ("stability", [-1, 1])):
        panels[name].plot([x, x], ends, ":", color=color, lw=line_width(0.7))


def _draw_tree(
    panels: dict[str, Panel], branches: list[xr.Dataset], quantity: str, colors: list[str]
) -> Keys:
    """`colors` has one for each generation, or one for all."""
    keys: Keys = {}
    by_number = {float(each.get("branch", 0)): each for each in branches}
    for branch, generation in zip(branches, _generations(branches), strict=True):
        color = colors[generation % len(colors)]
        keys |= _draw_family(panels, branch, quantity, color)
        parent = by_number.get(float(branch.get("branch_parent", -1)))
        if parent is None:
            continue
        kind = parent.bifurcation_kind.sel(bifurcation=int(branch.branch_bifurcation))
        if meanings_of(kind)[int(kind)] == "period doubling":
            _join_to_parent(panels, branch, quantity, color)
    if _origin(branches[0]) in SADDLES:
        return keys
    return keys | _draw_linear_theory(panels["period"], branches[0], colors[0])


def _along(start: xr.Dataset, quantity: str) -> Array:
    """The quantity for each orbit of the family, with the bifurcations inserted among them."""
    marks = start.dropna("bifurcation", subset=["bifurcation_energy"])
    if quantity == "stability":
        kinds = np.array(meanings_of(marks.bifurcation_kind))[marks.bifurcation_kind.astype(int)]
        values = np.where(kinds == "period doubling", -1, 1)
    else:
        values = marks[f"bifurcation_{quantity}"].values
    places = np.searchsorted(start.orbit.values, marks.bifurcation_orbit.values, "right")
    return np.insert(start[f"family_{quantity}"].values, places, values)


def _stretches(start: xr.Dataset) -> Iterator[tuple[slice, bool]]:
    """The parts of `_along` between bifurcations, and whether each is stable."""
    stability = _along(start, "stability")
    before = start.bifurcation_orbit.dropna("bifurcation")
    places = np.searchsorted(start.orbit.values, before, "right")
    borders = [0, *(places + np.arange(places.size)), stability.size - 1]
    # Stretches alternate in stability, so the orbit farthest from a bifurcation decides them all.
    clearest = np.nanargmax(np.abs(np.abs(stability) - 1))
    its_stretch = np.searchsorted(borders[1:-1], clearest)
    is_stable = abs(stability[clearest]) < 1 + 1e-8
    for i, (first, last) in enumerate(pairwise(borders)):
        yield slice(first, last + 1), is_stable == ((i - its_stretch) % 2 == 0)


def _draw_family(panels: dict[str, Panel], start: xr.Dataset, quantity: str, color: str) -> Keys:
    keys: Keys = {}
    x = _along(start, quantity)
    kinds = meanings_of(start.bifurcation_kind)
    for name, panel in panels.items():
        y = _along(start, name)
        for i, (part, is_stable) in enumerate(_stretches(start)):
            dashes = "-" if is_stable else "--"
            if name == "period" or y[part].size > 2 or y[part][0] != y[part][-1]:
                panel.plot(x[part], y[part], dashes, color=color)
            keys["stable" if is_stable else "unstable"] = line_key(ink(0.7), ls=dashes)
            if i == 0:
                continue
            kind = kinds[int(start.bifurcation_kind[i - 1])]
            style: Style = {
                "marker": _MARKERS[kind],
                "ms": grown(4),
                "ls": "",
                "mfc": ink(0),
                "zorder": 3,
            }
            panel.plot(x[part.start], y[part.start], color=color, **style)
            keys[kind] = line_key(ink(0.7), **style)
    return keys


def _draw_linear_theory(panel: Panel, start: xr.Dataset, color: str) -> Keys:
    """The period of the normal mode, if the family begins or ends as one."""
    modes = of_same_pendulum(start, {"linear": {}}, 1e-9)
    lowest = start.family_period[start.family_energy.argmin("orbit")].item()
    for frequency in modes.mode_frequency.values:
        if abs(frequency * lowest / (2 * np.pi) - 1) < 0.01 and start.family_amplitude.min() < 0.3:
            style: Style = {"ls": ":", "lw": line_width(0.8)}
            panel.axes.axhline(float(panel.y(2 * np.pi / frequency)), color=color, **style)
            return {"linear theory": line_key(ink(0.7), **style)}
    return {}


def _set_up_stability(page: Page, axes: Axes, values: Array) -> None:
    """Linear in the stable band, and logarithmic outside it."""
    axes.axhspan(-1, 1, color=ink(0.08), lw=0, zorder=0)
    axes.set_yscale("symlog", linthresh=1, linscale=0.7)
    most = 1e3 * 10 ** np.floor(np.log10(max(np.nanmin(abs(values)), 1)))
    low, high = max(min(np.nanmin(values), -1), -most), min(max(np.nanmax(values), 1), most)
    powers = [10**n for n in range(0, int(np.log10(most)), 1 if most < 1e5 else 2)]
    ticks = [
        sign * each for sign in (-1, 1) for each in powers if 1.5 * low <= sign * each <= 1.5 * high
    ]
    axes.set_yticks(ticks, [f"{each:,}".replace("-", "−") for each in ticks])
    axes.set_yticks([], minor=True)
    axes.set_ylim(1.5 * low, 1.5 * high)
    if np.nanmax(abs(values)) > 1.5 * most:
        page.say(f"stabilities beyond {1.5 * most:,.0f} are cut off")


def _over_energy(result: xr.Dataset, like: xr.Dataset) -> xr.Dataset:
    """A sweep of energy shells, with its axis in J."""
    axis = next((each for each in start_axes(result) if each.startswith("shell_")), None)
    if axis is None or set(start_axes(result)) - {axis, "member"}:
        raise InputError(
            f"beside a family go up to {MOST_NAMED} others, or a sweep of energy shells alone"
        )
    if config_of(result).pendulum_text() != config_of(like).pendulum_text():
        raise InputError("the energy shells must be those of the family's own pendulum")
    energies = result.initial_energy.max([each for each in result.failed.dims if each != axis])
    about = {"units": "J", "long_name": "energy", "key": "energy"}
    result = result.assign_coords({axis: (axis, energies.values, about)})
    return result.rename({axis: "shell_energy"})


def _draw(page: Page) -> str:
    look = page.look
    others = [squeezed(opened(each)) for each in sources_in(look.options.beside)]
    trees = _named_trees(page, [page.result, *filter(_fits, others)])
    families = [each for branches in trees.values() for each in branches]
    shells = [_over_energy(each, page.result) for each in others if not _fits(each)]
    quantity = (look.options.x or "energy").removeprefix("family_")
    if shells and quantity != "energy":
        raise InputError("beside energy shells, x must be energy")
    if quantity not in ("energy", "amplitude", *STATE):
        raise InputError("a family's x is energy, amplitude or a part of its state; or also give y")
    never_rests = any(each.family_omega1.fillna(0).any() for each in families)
    if quantity == "amplitude" and never_rests:
        raise InputError("orbits that never come to rest have no amplitude; leave out x")
    if len({config_of(each).pendulum_text() for each in families}) > 1:
        page.say("the families are of different pendulums")

    width = 3.4 if page.is_narrow() else 6.5
    heights = [3, 2] + [2] * len(shells)
    figure = page.new_figure(width, sum(heights) * (0.62 if page.is_narrow() else 0.85))
    all_axes = figure.subplots(len(heights), height_ratios=heights)

    def values(name: str) -> Array:
        return np.concatenate([each[f"family_{name}"].values for each in families])

    def scale(name: str, side: Side) -> Scale:
        return Scale(look, families[0][f"family_{name}"], values(name), side=side)

    x, stability = scale(quantity, "x"), Scale(look, page.result.family_stability, [-1, 1])
    panels = {
        "period": Panel(all_axes[0], page.result, x, scale("period", "y")).set_up(),
        "stability": Panel(all_axes[1], page.result, x, stability).set_up(),
    }
    keys: Keys = {}
    marks: Keys = {}
    # One tree has a colour for each generation, and several have one each.
    names = list(trees)
    if len(trees) == 1:
        names += [f"generation {i + 1}" for i in range(max(_generations(families)))]
    colors = look.line_colors(len(names))
    keys |= {name: line_key(color) for name, color in zip(names, colors, strict=True)}
    for i, branches in enumerate(trees.values()):
        marks |= _draw_tree(panels, branches, quantity, colors if len(trees) == 1 else [colors[i]])
    low, high = x.limits or (-np.inf, np.inf)
    in_view = (low <= values(quantity)) & (values(quantity) <= high)
    if np.isfinite(values("period")[in_view]).sum() < 2:
        raise InputError(
            "fewer than two stored orbits are in the x-range; widen it, or use more points"
        )
    if x.limits and not look.given.y_range:
        periods = panels["period"].y(values("period")[in_view])
        all_axes[0].set_ylim(np.nanmin(periods) * 0.97, np.nanmax(periods) * 1.03)
    _set_up_stability(page, all_axes[1], values("stability")[in_view])
    look.colors_taken = len(names)
    for axes, result in zip(all_axes[2:], shells, strict=True):
        place = Place(None, [axes])
        chart = completed(Chart(result, "shell_energy", (main_variables(result)[0],)))
        curves.draw(page, place, chart, [result])
        axes.set_xscale("linear")
        axes.set_xlim(all_axes[0].get_xlim())
        marks |= place.keys
    whole = page.whole()
    whole.keys = keys | marks
    whole.share("x")
    figure.align_ylabels()
    return "the figure of a family"


_NEEDS = f"the measure family, for at most {MOST_NAMED} starts"
FAMILY = Recipe("family", _NEEDS, _draw, _fits, _is_default)
