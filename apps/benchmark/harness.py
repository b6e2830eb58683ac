"""Running and timing the command, and printing what was found."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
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
OUTPUT = ROOT / "results/benchmark"
RESULT = OUTPUT / "scratch.h5"
ISA = ContextVar("the instruction set of our runs", default="auto")


def span(first: float, last: float, count: int) -> Config:
    return {"from": first, "to": last, "count": count}


def flip_map(theta1: Config, theta2: Config, duration: float = 100) -> Config:
    return {"sweep": {"theta1": theta1, "theta2": theta2}, "duration": duration, "measure": "flip"}


def fractal(count: int, duration: float) -> Config:
    axis = span(-np.pi, np.pi, count)
    return flip_map(axis, axis, duration)


DOUBLE_DOUBLE = {"precision": "double-double"}
DEFAULT: Config = {"verify": "strict"}
# It starts with more digits, and ends with at least 6 more that are right.
REFERENCE: Config = {"integrator": DOUBLE_DOUBLE, "verify": {"within": 1e-8}}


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


def run_command(config: Config, *flags: str) -> list[str | Path]:
    """No peer checks its values, so neither does a config that does not ask for it."""
    path = OUTPUT / "scratch.yaml"
    path.write_text(json.dumps({"verify": False} | config))
    return [COMMAND, "run", path, "-o", RESULT, "--force", "--quiet", "--isa", ISA.get(), *flags]


def run(config: Config, *flags: str) -> float:
    """The seconds of the whole process. `stored` then reads its result."""
    return process_seconds(*run_command(config, *flags))


def engine_seconds(config: Config) -> float:
    """The same without start-up and the image."""
    run(config)
    return float(stored("wall_time"))


def stored(name: str) -> Any:
    """A variable or an attribute of the last result."""
    with h5py.File(RESULT) as file:
        return file[name][()] if name in file else file.attrs[name]


def for_each_instruction_set(part: Callable[[], str]) -> str:
    """On one core, with this machine's best, and with AVX2 if that is AVX-512."""
    run(fractal(2, 0.01))
    best, report = stored("instruction_set"), ""
    with one_core():
        for isa in [best, "avx2"] if best == "avx512" else [best]:
            earlier = ISA.set(isa)
            report += f"With {isa}:\n\n{part()}"
            ISA.reset(earlier)
    return report


def batch_widths(widest: int) -> list[int]:
    """For heyoka. It cannot be told to leave AVX-512 alone, except by a batch of four."""
    return [4] if (ISA.get(), widest) == ("avx2", 8) else [widest, 2 * widest, 4 * widest]


def is_wrong(times: Array, truth: Array) -> Array:
    return np.asarray(~np.isclose(times, truth, rtol=0, atol=0.01, equal_nan=True))


def side_by_side(*contenders: Callable[[], float], rounds: int = 3) -> list[float]:
    """Each one's best time. They take turns, so that a noisy spell hits all alike."""
    times = [[timed() for timed in contenders] for _ in range(rounds)]
    return [min(each) for each in zip(*times, strict=True)]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """In Markdown, with three digits."""

    def line(cells: Iterable[object]) -> str:
        texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
        return f"| {' | '.join(texts)} |\n"

    return line(header) + line("---" for _ in header) + "".join(map(line, rows)) + "\n"


def race(title: str, contenders: Mapping[str, Callable[[], float]], rounds: int = 3) -> str:
    """A table of their times, and of their speeds relative to the first."""
    times = side_by_side(*contenders.values(), rounds=rounds)
    rows = [(name, t, times[0] / t) for name, t in zip(contenders, times, strict=True)]
    return table([title, "Seconds", "Times as fast"], rows)
