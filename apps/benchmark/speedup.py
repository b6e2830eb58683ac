"""The default integrator and the whole command, beside those of version 0.1."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

import numpy as np
from harness import (
    COMMAND,
    DOUBLE_DOUBLE,
    RELEASE_1,
    WINDOW,
    Array,
    Config,
    is_wrong,
    one_core,
    run,
    side_by_side,
    span,
    stored,
    table,
)
from long_runs import fractal
from work_precision import ERROR_AFTER, SWEEP

Error = Callable[[Array, Array], str]


def _cells_off(found: Array, truth: Array) -> str:
    return f"{is_wrong(found, truth).mean():.2%}"


def _median(found: Array, truth: Array) -> str:
    return f"{np.nanmedian(abs(found - truth)):.1e}"


def _at_the_end(found: Array, truth: Array) -> str:
    return _median(found[..., -1], truth[..., -1])


def _mean(found: Array, truth: Array) -> str:
    return f"{np.nanmean(abs(found - truth)):.1e}"


def _row(
    name: str,
    config: Config,
    checked: Config,
    variable: str,
    best: Config,
    error: Error,
    pinned: bool = True,
) -> list[object]:
    """The error is measured with the changes `checked`, against the integrator `best`."""
    programs = {"0.1": RELEASE_1, "now": COMMAND}
    with one_core() if pinned else nullcontext():
        seconds = side_by_side(
            {key: partial(run, config, program=each) for key, each in programs.items()}, 5
        )
    run(config | checked | {"integrator": best}, program=RELEASE_1)
    truth = stored(variable)
    errors = []
    for program in programs.values():
        run(config | checked, program=program)
        errors.append(error(stored(variable), truth))
    return [name, seconds["0.1"], seconds["now"], seconds["0.1"] / seconds["now"], *errors]


def speedup() -> str:
    def window(count: int) -> Config:
        return {"sweep": {"theta1": span(0.05, 3.1, count), "theta2": span(-3.1, 3.1, count)}}

    early = {"duration": ERROR_AFTER}
    tight = {"tolerance": 1e-16}
    exponents = {"sweep": SWEEP, "duration": 200, "measure": "lyapunov"}
    spectra = exponents | {"duration": 50, "measure": {"lyapunov": {"spectrum": True}}}
    precise = WINDOW | window(48) | {"integrator": DOUBLE_DOUBLE}
    rows = [
        _row(
            "The flip map",
            WINDOW | {"integrator": {"tolerance": 1e-12}},
            window(128),
            "flip_time",
            DOUBLE_DOUBLE,
            _cells_off,
        ),
        _row("Largest exponents", exponents, early, "lyapunov", tight, _median),
        _row("Spectra", spectra, early, "lyapunov_spectrum", tight, _median),
        _row(
            "Flips in double-double",
            precise,
            {"sweep": SWEEP, "duration": 40, "measure": {"trajectory": {"every": 40}}},
            "theta2",
            DOUBLE_DOUBLE | {"tolerance": 1e-32},
            _at_the_end,
        ),
        _row(
            "A 4096² map of 0.25 s, on two cores",
            fractal(4096, 0.25),
            fractal(256, 0.25),
            "flip_time",
            DOUBLE_DOUBLE,
            _mean,
            pinned=False,
        ),
    ]
    return table(
        ["Work", "Version 0.1 (s)", "Now (s)", "Times as fast", "Error then", "Error now"], rows
    )
