"""Windows of the flip map where right values are hardest to come by."""

from collections.abc import Iterator

import numpy as np
from harness import Config, flip_map, run, stored

Point = tuple[float, float]

WIDTHS = [10.0**-power for power in range(3, 13)]
# Around this point, two runs in double precision often agree by chance.
LUCKY: Point = (1.6948902450065977, 2.150925688806209)


def window(center: Point, width: float, count: int = 96) -> Config:
    theta1, theta2 = ({"center": each, "width": width, "count": count} for each in center)
    return flip_map(theta1, theta2)


def along_a_boundary(center: Point) -> Iterator[Config]:
    """Each window is centred where the last has early flips, and large jumps between them."""
    for width in WIDTHS:
        run(window(center, 10 * width, 41) | {"verify": "refine"})
        times = np.nan_to_num(stored("flip_time"), nan=100)
        patches = np.lib.stride_tricks.sliding_window_view(times, (5, 5))
        jumps = (np.abs(np.diff(patches)) > 0.5).mean((2, 3))
        cost = np.where(jumps >= min(0.4, jumps.max()), np.median(patches, (2, 3)), np.inf)
        row, column = np.unravel_index(cost.argmin(), cost.shape)
        center = float(stored("start_theta1")[column + 2]), float(stored("start_theta2")[row + 2])
        yield window(center, width)


def zooms() -> list[Config]:
    """Deeper windows around LUCKY are smooth."""
    return [*along_a_boundary((2.0, 1.0)), *(window(LUCKY, width, 64) for width in WIDTHS[3:8])]
