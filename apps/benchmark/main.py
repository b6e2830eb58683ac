"""The benchmark. scripts/benchmark sets it up, and docs/performance.md gives its method."""

import argparse
import subprocess
from collections.abc import Callable

import exponents
import flip_maps
import long_runs
import trust
import work_precision
from harness import OUTPUT, ROOT


def coverage() -> str:
    program = ROOT / ".venv/bin/python", ROOT / "apps/benchmark/intervals.py"
    return subprocess.check_output(program, text=True)


PARTS: dict[str, Callable[[], str]] = {
    "rk4": flip_maps.rk4,
    "taylor": flip_maps.taylor,
    "threads": flip_maps.threads,
    "steppers": work_precision.steppers,
    "lyapunov": exponents.lyapunov,
    "driven": flip_maps.driven,
    "precision": trust.precision,
    "trust": trust.trust,
    "coverage": coverage,
    "checkpoints": long_runs.checkpoints,
    "ranks": long_runs.ranks,
    "writer": long_runs.writer,
    "memory": long_runs.memory,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark", description="Times dpchaos beside its peers."
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)"
    )
    names = parser.parse_args().parts or list(PARTS)
    if unknown := set(names) - set(PARTS):
        parser.error(f"no part is named {', '.join(unknown)}")
    OUTPUT.mkdir(parents=True, exist_ok=True)
    for name in names:
        report = PARTS[name]()
        (OUTPUT / f"{name}.md").write_text(report)
        print(report, end="", flush=True)
    print(f"The tables and plots are in {OUTPUT}")


if __name__ == "__main__":
    main()
