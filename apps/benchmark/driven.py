"""Driven flip maps against heyoka, and a whole bifurcation diagram."""

from functools import partial

import heyoka as hy
import numpy as np
from harness import (
    COMMAND,
    RESULT,
    ROOT,
    WINDOW,
    Config,
    is_wrong,
    one_core,
    process_seconds,
    run,
    side_by_side,
    stored,
    table,
)
from heyoka_flip import Forces, flip_times

DURATION = 30.0


def _row(name: str, config: Config, forces: Forces) -> tuple[object, ...]:
    x, y = np.meshgrid(np.linspace(0.05, 3.1, 256), np.linspace(-3.1, 3.1, 256))
    peer = partial(flip_times, x.ravel(), y.ravel(), DURATION, forces=forces)
    ours = WINDOW | config | {"duration": DURATION, "integrator": {"tolerance": 1e-12}}
    with one_core():
        times = side_by_side({"heyoka": lambda: peer(1e-12)[1], "dpchaos": partial(run, ours)})
    truth = peer(1e-16)[0]
    errors = []
    for found in (peer(1e-12)[0], stored("flip_time").ravel()):
        median = np.nanmedian(np.abs(found - truth))
        errors.append(f"{median:.1e} s, {is_wrong(found, truth).mean():.3%}")
    return name, *times.values(), times["heyoka"] / times["dpchaos"], *errors


def driven() -> str:
    wave = hy.cos(5.0 * hy.time)
    omega1 = hy.make_vars("omega1")
    rows = [
        _row(
            "A shaken pivot",
            {"drive": {"frequency": 5, "shake_y": 0.1}},
            Forces(gravity=9.81 - 2.5 * wave),
        ),
        _row(
            "A torque and friction",
            {"drive": {"frequency": 5, "torque1": 8}, "pendulum": {"damping1": 0.1}},
            Forces(torque1=8.0 * wave - 0.1 * omega1),
        ),
    ]
    command = (COMMAND, "run", ROOT / "configs/cascade.yaml", "-o", RESULT, "--force", "--quiet")
    strobe = ["--set", "measure={strobe: {transient: 300, points: 200}}"]
    seconds = side_by_side(
        {
            "alone": partial(process_seconds, *command, *strobe),
            "both": partial(process_seconds, *command),
        }
    )
    header = ["Flip map", "heyoka (s)", "dpchaos (s)", "Times as fast", "Its error", "Ours"]
    return table(header, rows) + (
        "A bifurcation diagram of 2,000 values and 500 periods takes {alone:.2f} s, "
        "and {both:.2f} s with its exponents.\n\n"
    ).format(**seconds)
