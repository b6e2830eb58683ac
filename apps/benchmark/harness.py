"""Running and timing the command, and printing what was found."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Config = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "build/bin"
COMMAND = PROGRAMS / "dpchaos"
RELEASE_1 = ROOT / "build/release-1/build/bin/dpchaos"
OUTPUT = ROOT / "results/benchmark"
RESULT = OUTPUT / "scratch.h5"


def span(first: float, last: float, count: int) -> Config:
    return {"from": first, "to": last, "count": count}


WINDOW: Config = {
    "sweep": {"theta1": span(0.05, 3.1, 256), "theta2": span(-3.1, 3.1, 256)},
    "duration": 100,
    "measure": "flip",
}
DOUBLE_DOUBLE = {"precision": "double-double"}
WINDOW_ARGUMENTS = ["0.05", "3.1", "-3.1", "3.1", "256", "100"]


@contextmanager
def one_core() -> Iterator[None]:
    """Pins this process and its children."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def process_seconds(*command: str | Path) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def run_command(config: Config, *flags: str, program: Path = COMMAND) -> list[str | Path]:
    path = OUTPUT / "scratch.yaml"
    path.write_text(json.dumps(config))
    return [program, "run", path, "-o", RESULT, "--force", "--quiet", *flags]


def run(config: Config, *flags: str, program: Path = COMMAND) -> float:
    """The seconds of the whole process. `stored` then reads its result."""
    return process_seconds(*run_command(config, *flags, program=program))


def engine_seconds(config: Config, program: Path = COMMAND) -> float:
    """The same without start-up and the image."""
    run(config, program=program)
    return float(stored("wall_time"))


def stored(name: str) -> Any:
    """A variable or an attribute of the last result."""
    with h5py.File(RESULT) as file:
        return file[name][()] if name in file else file.attrs[name]


def is_wrong(times: Array, truth: Array) -> Array:
    return np.asarray(~np.isclose(times, truth, rtol=0, atol=0.01, equal_nan=True))


def side_by_side(
    contenders: Mapping[str, Callable[[], float]], rounds: int = 3
) -> dict[str, float]:
    """Each one's best time. They take turns, so that a noisy spell hits all alike."""
    times = [{name: timed() for name, timed in contenders.items()} for _ in range(rounds)]
    return {name: min(each[name] for each in times) for name in contenders}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """In Markdown, with three digits."""

    def line(cells: Iterable[object]) -> str:
        texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
        return f"| {' | '.join(texts)} |\n"

    return line(header) + line("---" for _ in header) + "".join(map(line, rows)) + "\n"
