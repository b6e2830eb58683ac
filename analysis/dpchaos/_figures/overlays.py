"""What can lie over a map of a section: its own points, and the cuts of manifolds."""

import numpy as np
import xarray as xr

from .._engine import InputError
from .._results import case_of, config_of, numbers_of
from .._words import key_of
from .additions import manifold, poincare
from .options import SADDLES, Source, opened, sources_in
from .page import Keys, Page
from .reruns import of_same_pendulum
from .scales import Panel
from .selection import squeezed, start_axes

_CUTS = 4  # Of the stable manifold of a saddle's orbit.


def _energy_of(cut: xr.Dataset) -> float:
    columns = {key: [value] for key, value in numbers_of(cut).items()}
    return config_of(cut).section_energies(case_of(cut), columns)[0]


def _stored_manifold(source: Source, cut: xr.Dataset) -> xr.Dataset:
    found = squeezed(opened(source))
    if "manifold" not in config_of(found).measures() or start_axes(found):
        raise InputError(
            f"an overlay is points, {', '.join(SADDLES)}, or the result of one manifold"
        )
    section, (arm, at) = config_of(cut).section(), manifold.section_of(found)
    manifold.coordinates(found)
    ours, theirs = numbers_of(cut), numbers_of(found)
    differences = {
        "section": arm != section["arm"] or abs(np.sin((at - section["at"]) / 2)) > 1e-9,
        "energy": not np.isclose(manifold.energy_of(found), _energy_of(cut), rtol=1e-9, atol=0),
        "pendulum": config_of(found).shape() != config_of(cut).shape()
        or any(
            ours[key] != theirs[key]
            for key in ours
            if not key.startswith(("theta", "omega", "momentum", "energy"))
        ),
    }
    for what in filter(differences.get, differences):
        raise InputError(f"the manifold has another {what} than the map, so it cannot lie over it")
    return found


def draw(page: Page, panel: Panel) -> Keys:
    overlays, cut = sources_in(page.look.options.overlay), panel.result
    if not overlays:
        return {}
    section = config_of(cut).section()
    other = 3 - section.get("arm", 1)
    sides = {key_of(each.data): each.data for each in (panel.x, panel.y)}
    if not section or set(sides) != {f"theta{other}", f"momentum{other}"}:
        raise InputError("an overlay needs a map of a section, over an angle and its momentum")
    angles = sides[f"theta{other}"]
    lowest = (angles.min() + angles.max()).item() / 2 - np.pi
    keys: Keys = {}
    for each in overlays:
        name = "" if isinstance(each, xr.Dataset) else str(each)
        if name == "points":
            keys |= poincare.draw_own_points(panel, _energy_of(cut), lowest)
            continue
        kinds = ["stable"] if name in SADDLES else list(manifold.KINDS)
        if name in SADDLES:
            options = {"from": name, "energy": _energy_of(cut), "cuts": _CUTS, "points": 8000}
            options |= {key: section[key] for key in ("arm", "at")}
            found = of_same_pendulum(cut, {"manifold": options}, 0)
        else:
            found = _stored_manifold(each, cut)
        for kind in kinds:
            cuts = list(manifold.chords(found, kind, section["direction"], lowest))
            keys |= manifold.draw_cuts(panel, cuts, kind, is_on_map=True)
    return keys
