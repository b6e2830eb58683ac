"""From the fitted ratios, and what the user knows, to one pendulum that a config can hold."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .._engine import InputError, pendulum_with, stated_pendulum
from .._results import Array, ConfigSource
from .model import PHYSICS, STANDARD_GRAVITY, C, Q

Known = dict[str, Any]
_SCALED = ("m1", "m2", "inertia1", "inertia2")  # By the one factor that free motion cannot tell.
_OF_MASS = (*_SCALED, "com1", "com2")


def read_known(config: ConfigSource | None) -> Known:
    """The keys that the config's `pendulum` states, and what its shape makes of them."""
    if config is None:
        return {}
    if isinstance(config, Mapping):
        known = stated_pendulum(json.dumps(config, default=float), "config")
    elif isinstance(config, str) and "\n" in config:
        known = stated_pendulum(config, "config")
    else:
        try:
            known = stated_pendulum(Path(config).read_text("utf-8-sig", "replace"), str(config))
        except OSError as error:
            raise InputError(f"cannot read {config}: {error.strerror}") from None
    if known.get("g") == 0:
        raise InputError("a fit needs gravity, so g must be above 0")
    if (place := {"point": 1, "rod": 0.5}.get(known.get("shape", ""))) and "l2" in known:
        known.setdefault("com2", place * known["l2"])
    return known


def implied_length(model: Array, known: Known) -> float:
    """Of arm 1, which is the one length that the motion tells."""
    return float(known.get("g", STANDARD_GRAVITY) * model[C] / model[Q])


def first_length(model: Array, known: Known) -> float:
    """The l1 of the config."""
    return float(known.get("l1", implied_length(model, known)))


def known_reach(model: Array, known: Known, lengths: tuple[float, float] | None) -> float | None:
    """l2 / l1, from the config or else from the markers."""
    if "l2" in known:
        return float(known["l2"] / first_length(model, known))
    return lengths[1] / lengths[0] if lengths else None


def _candidate(model: Array, known: Known, g: float, share: float) -> dict[str, float]:
    unit = pendulum_with(list(model[PHYSICS]), 1, g, share, None)
    given = [key for key in ("m2", "inertia2", "m1", "inertia1") if known.get(key) and unit[key]]
    factor = known[given[0]] / unit[given[0]] if given else 1 / unit["m2"]
    m1 = known.get("m1")
    if m1 is None and known.get("com1"):
        mass = factor * unit["m1"] * unit["com1"] / known["com1"]
        m1 = mass if mass > 0 else None
    return pendulum_with(list(model[PHYSICS]), factor, g, share, m1)


def _misses(pendulum: dict[str, float], known: Known) -> dict[str, float]:
    """Relative to each known value, or for a small one to the size of its kind."""
    length, mass = pendulum["l1"], pendulum["m2"]
    floors = {"m": 0, "com": 0.3 * length, "inertia": 0.1 * mass * length**2}
    return {
        key: abs(pendulum[key] - known[key]) / max(abs(known[key]), floors[key[:-1]])
        for key in _OF_MASS
        if key in known
    }


def pendulum_for(model: Array, known: Known) -> tuple[dict[str, float], list[str]]:
    """It has the model's ratios exactly. Also warns of known values that it cannot keep."""
    g = known["l1"] * model[Q] / model[C] if "l1" in known else known.get("g", STANDARD_GRAVITY)

    def badness(share: float) -> float:
        misses = _misses(_candidate(model, known, g, share), known)
        weighted = [miss * (10 if key[0] == "m" else 1) for key, miss in misses.items()]
        usual = 1 if known.get("shape") == "point" else 0.5
        return float(np.linalg.norm(weighted) + 1e-4 * abs(share - usual))

    shares = np.linspace(0.002, 1, 500)
    for _ in range(4):
        best = min(shares, key=badness)
        shares = np.clip(best + np.linspace(-1, 1, 41) * (shares[1] - shares[0] or 1e-9), 1e-3, 1)
    pendulum = _candidate(model, known, g, best)
    pendulum["l2"] = known.get("l2", pendulum["l2"])
    warnings = [
        f"the motion does not go with {key} = {known[key]:g} and the other known values, so the "
        f"config has {pendulum[key]:.4g}"
        for key, miss in _misses(pendulum, known).items()
        if miss > 0.03
    ]
    return pendulum, warnings


def has_scale(known: Known) -> bool:
    return any(known.get(key) for key in _SCALED)
