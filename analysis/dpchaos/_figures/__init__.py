"""Figures of results. `plot` chooses one from what the result holds."""

import xarray as xr
from matplotlib.figure import Figure

from .._engine import InputError
from . import integrators, overview, regimes, sensitivity, statistics, trajectory
from .animation import animate
from .selection import squeezed
from .style import Look, styled, with_plain_ticks

__all__ = ["KINDS", "animate", "plot"]

_SPECIAL = {"trajectory": trajectory, "integrators": integrators, "regimes": regimes}
KINDS = (*_SPECIAL, "overview")


def plot(
    result: xr.Dataset,
    variable: str | list[str] | None = None,
    *,
    kind: str | None = None,
    colors: str = "magma",
    color_range: tuple[float, float] | None = None,
    mark_untrusted: bool = False,
) -> Figure:
    """Draws a result, or a part of it that `sel` or `isel` has chosen.

    It also draws what `sensitivity`, `power_spectrum` and `uncertainty_exponent` return, and the
    file that `compare` writes.

    Args:
        result: From `run` or `open`.
        variable: What to draw. By default, the main variables of each measure.
        kind: "trajectory", "integrators", "regimes" or "overview". By default, the first that fits.
        colors: For maps, the name of a matplotlib colour map.
        color_range: For maps, the values at its two ends.
        mark_untrusted: Whether flips that fail `verify` are grey, as doubtful motion always is.
    """
    if kind not in (None, *KINDS):
        raise InputError(f"there is no kind {kind!r}; choose from {', '.join(KINDS)}")
    names = [variable] if isinstance(variable, str) else variable
    study = getattr(result, "attrs", {}).get("kind")
    if study and kind not in (None, "overview"):
        raise InputError(f"the kind {kind} needs a run, and this is the result of {study}")
    with styled():
        if study == "sensitivity":
            return with_plain_ticks(sensitivity.draw(result, names))
        if isinstance(result, xr.Dataset) and statistics.fits(result):
            return statistics.draw(result)
        result = squeezed(result)
        if mark_untrusted and not any(
            each.attrs.get("trusted_by") in result for each in result.values()
        ):
            raise InputError("only a run with verify has anything to mark as untrusted")
        for name, figure in _SPECIAL.items():
            if kind == name and not figure.fits(result):
                raise InputError(f"the kind {name} needs {figure.NEEDS}")
            if kind == name or (not (kind or variable or study) and figure.fits(result)):
                return with_plain_ticks(figure.draw(result))
        return with_plain_ticks(
            overview.draw(result, names, Look(colors, color_range, mark_untrusted))
        )
