"""Whether `verify` holds where it is hardest, in deep zooms, and what that costs."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import (
    DOUBLE_DOUBLE,
    Config,
    engine_seconds,
    flip_map,
    is_wrong,
    run,
    side_by_side,
    span,
    stored,
    table,
)

Point = tuple[float, float]

# The other half of the map is the mirror image of this one.
HALF_MAP = flip_map(span(0.01, 3.14, 480), span(-3.14, 3.14, 960))
WIDTHS = [10.0**-power for power in range(3, 13)]
# Around this point, runs in double precision often agree by chance.
LUCKY: Point = (1.6948902450065977, 2.150925688806209)
INTEGRATORS: dict[str, Config] = {
    "taylor-cartesian": {},
    "taylor": {"method": "taylor"},
    "rk4, dt 0.005": {"dt": 0.005},
}


def window(center: Point, width: float, count: int = 96) -> Config:
    theta1, theta2 = ({"center": each, "width": width, "count": count} for each in center)
    return flip_map(theta1, theta2)


def along_a_boundary(center: Point) -> Iterator[Config]:
    """Each window is centred where the last has early flips, and large jumps between them."""
    for width in WIDTHS:
        run(window(center, 10 * width, 41) | {"integrator": DOUBLE_DOUBLE})
        times = np.nan_to_num(stored("flip_time"), nan=100)
        patches = np.lib.stride_tricks.sliding_window_view(times, (5, 5))
        jumps = (np.abs(np.diff(patches)) > 0.5).mean((2, 3))
        cost = np.where(jumps >= min(0.4, jumps.max()), np.median(patches, (2, 3)), np.inf)
        row, column = np.unravel_index(cost.argmin(), cost.shape)
        center = float(stored("start_theta1")[column + 2]), float(stored("start_theta2")[row + 2])
        yield window(center, width)


def trusted_cells() -> str:
    zooms = [window(LUCKY, width) for width in WIDTHS[:8]]  # Deeper ones are smooth.
    zooms += along_a_boundary((2.0, 1.0))
    tallies: dict[tuple[str, str, str], Counter[str]] = {}
    jumps = []
    unsure = 0
    for config in [HALF_MAP, *zooms]:
        run(config | {"integrator": DOUBLE_DOUBLE, "verify": True})
        truth, sure = stored("flip_time"), stored("flip_trusted") == 1
        possible = stored("flip_outcome") != 2
        unsure += (~sure).sum()
        jumps.append(is_wrong(truth[:, 1:], truth[:, :-1]).mean())
        for name, integrator in INTEGRATORS.items():
            for how in (True, "refine"):
                run(config | {"integrator": integrator, "verify": how})
                times, trusted = stored("flip_time"), possible & (stored("flip_trusted") == 1)
                place = "the map" if config is HALF_MAP else f"{len(zooms)} zooms"
                tallies.setdefault((place, name, str(how).lower()), Counter()).update(
                    trusted=trusted.sum(),
                    wrong=(trusted & (is_wrong(times, truth) | ~sure)).sum(),
                    flips=np.isfinite(times).sum(),
                    trusted_flips=(trusted & np.isfinite(times)).sum(),
                )
    rows = [
        (*key, f"{n['trusted']:,}", n["wrong"], f"{n['trusted_flips'] / n['flips']:.3%}")
        for key, n in tallies.items()
    ]
    header = ["Cells of", "Method", "`verify`", "Trusted cells", "Wrong", "Flips that are trusted"]
    return table(header, rows) + (
        f"{unsure} cells have no sure reference. The shares of each zoom's cells that differ from "
        f"their neighbour by over 0.01 s: {', '.join(f'{each:.0%}' for each in jumps[1:])}.\n\n"
    )


def costs() -> str:
    rows = []
    for name, integrator in INTEGRATORS.items():
        # What the method itself falls back on.
        fallback = DOUBLE_DOUBLE | ({"method": "taylor"} if integrator else {})
        for width in (1e-10, 1e-12):
            zoom = window(LUCKY, width, 40)
            refine, precise = side_by_side(
                partial(engine_seconds, zoom | {"integrator": integrator, "verify": "refine"}),
                partial(engine_seconds, zoom | {"integrator": fallback, "verify": True}),
            )
            rows.append((f"A zoom of {width:g}", name, refine, refine / precise))
    header = ["`verify: refine` on", "Method", "Seconds", "Times as long as verified double-double"]
    return table(header, rows)
