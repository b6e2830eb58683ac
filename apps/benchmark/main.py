"""The benchmark. scripts/benchmark sets it up, and docs/performance.md gives its method."""

import argparse
import subprocess
from collections.abc import Callable
from functools import partial

import exponents
import flip_maps
import heyoka
import long_runs
import trust
import work_precision
from harness import OUTPUT, ROOT, for_each_instruction_set


def output_of(program: str) -> str:
    """For one that needs the package dpchaos."""
    return subprocess.check_output([ROOT / ".venv/bin/python", ROOT / program], text=True)


PARTS: dict[str, Callable[[], str]] = {
    "flips": partial(for_each_instruction_set, flip_maps.flips),
    "rk4": partial(for_each_instruction_set, flip_maps.rk4),
    "driven": partial(for_each_instruction_set, flip_maps.driven),
    "steppers": partial(for_each_instruction_set, work_precision.steppers),
    "lyapunov": partial(for_each_instruction_set, exponents.lyapunov),
    "precision": partial(for_each_instruction_set, trust.precision),
    "threads": flip_maps.threads,
    "trust": trust.trust,
    "coverage": partial(output_of, "apps/benchmark/intervals.py"),
    "browser": partial(output_of, "apps/benchmark/browser.py"),
    "fits": partial(output_of, "tests/python/fit_coverage.py"),
    "friction": partial(for_each_instruction_set, flip_maps.friction),
    "questions": partial(for_each_instruction_set, flip_maps.questions),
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
    print(f"heyoka is at version {heyoka.__version__}.\n")
    for name in names:
        report = PARTS[name]()
        (OUTPUT / f"{name}.md").write_text(report)
        print(report, end="", flush=True)
    print(f"The tables and plots are in {OUTPUT}")


if __name__ == "__main__":
    main()
