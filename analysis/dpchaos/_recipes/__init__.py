"""The kinds of figure. `plot` chooses one from what the result holds and what the user asks for."""

import sys
from dataclasses import dataclass, replace
from typing import Annotated

import matplotlib as mpl
import xarray as xr
from matplotlib.figure import Figure

from .._engine import InputError
from .._figures.additions import all_additions
from .._figures.options import FigureOptions, opened
from .._figures.page import Page, save
from .._figures.selection import squeezed
from .._options import Flag, as_list, takes
from .._results import has_trait
from .._trust import untrusted, warn_of_withheld
from .bifurcation import BIFURCATION
from .exchange import EXCHANGE
from .family import FAMILY
from .fit import FIT
from .integrators import INTEGRATORS
from .manifold import MANIFOLD
from .overview import OVERVIEW
from .periodic import ORBIT
from .recipe import Recipe, source_of
from .regimes import REGIMES
from .sensitivity import SENSITIVITY
from .statistics import SPECTRUM, UNCERTAINTY
from .survival import SURVIVAL
from .trajectory import TRAJECTORY

__all__ = ["RECIPES", "PlotOptions", "plot", "save"]

# By default, the first that suits the result is drawn.
RECIPES = [ORBIT, FAMILY, MANIFOLD, BIFURCATION, EXCHANGE, TRAJECTORY, INTEGRATORS, REGIMES]
RECIPES += [OVERVIEW, SURVIVAL, FIT, SENSITIVITY, SPECTRUM, UNCERTAINTY]


def _kinds() -> str:
    return ", ".join(each.kind for each in RECIPES)


@dataclass(frozen=True, kw_only=True)
class PlotOptions(FigureOptions):
    kind: Annotated[str | None, Flag(f"By default the first that fits: {_kinds()}", "KIND")] = None


@takes(PlotOptions)
def plot(options: PlotOptions) -> Figure:
    """Draws a result, or a part of it that `sel` or `isel` has chosen.

    It also draws what `fit`, `sensitivity`, `power_spectrum` and `uncertainty_exponent` return,
    and the file that `compare` writes. Your `rcParams` hold. An option that the figure cannot use
    raises InputError.
    """
    result = _prepared(options)
    recipe = _recipe_for(result, options)
    page = Page(result, replace(options, kind=None))
    _check_trust(page)
    with mpl.rc_context(page.settings):
        figure = page.finish(recipe.draw(page))
    # A program that uses pyplot expects to show and close the figure through it.
    if options.ax is None and (pyplot := sys.modules.get("matplotlib.pyplot")):
        pyplot.figure(FigureClass=lambda **_: figure)
    return figure


def _prepared(options: PlotOptions) -> xr.Dataset:
    result = opened(options.result)
    if not isinstance(result, xr.Dataset):
        raise InputError(
            "a figure needs a whole result, from run or open; to choose, use plot(result, NAME)"
        )
    if "differing" in result and "summary" in result.attrs:
        raise InputError("to draw differences, give compare an output file, and open that")
    if source_of(result) in OVERVIEW.sources:
        result = squeezed(result)
        for additions in all_additions(result):
            result = additions.with_derived(result)
    return result


def _recipe_for(result: xr.Dataset, options: PlotOptions) -> Recipe:
    for recipe in RECIPES:
        if options.kind in (None, recipe.kind):
            fits = source_of(result) in recipe.sources and recipe.fits(result)
            if fits and (options.kind or recipe.is_default(result, options)):
                return recipe
            if options.kind:
                raise InputError(f"the kind {recipe.kind} needs {recipe.needs}")
    kind = options.kind or source_of(result)
    raise InputError(f"there is no kind {kind!r}; choose from {_kinds()}")


def _shown(page: Page) -> list[str]:
    """The variables that the user has named, or else those that a figure shows by default."""
    given = page.look.given
    named = [
        name for each in (given.variable, given.x, given.y, given.color) for name in as_list(each)
    ]
    usual = [str(name) for name, each in page.result.items() if has_trait(each.attrs, "main")]
    return [name for name in named or usual if name in page.result]


def _check_trust(page: Page) -> None:
    result = page.result
    shown = _shown(page)
    if name := warn_of_withheld(result, shown):
        page.say(f"{name} is withheld where it may be wrong")
    if any(
        has_trait(result[name].attrs, "typical") and untrusted(result, name).any() for name in shown
    ):
        page.say("late points of chaotic orbits are typical ones")
    verified = [each for each in result.values() if each.attrs.get("trusted_by") in result]
    if page.look.given.mark_untrusted and not verified:
        raise InputError("only a run with verify has anything to mark as untrusted")
    if any(each.attrs.get("own_axis", "").startswith("time") for each in verified):
        _ = page.look.options.mark_untrusted  # Accepted: untrusted motion is always marked.
