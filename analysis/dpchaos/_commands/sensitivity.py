"""`dpchaos sensitivity`."""

import sys
from importlib import import_module
from pathlib import Path
from threading import Thread

from .._engine import Content, Destination, with_ending
from .shell import Parser, exit_status, say


def _parser() -> Parser:
    parser = Parser(
        prog="dpchaos sensitivity",
        description="Rank the keys of ensemble.spread by their Sobol' indices",
        epilog="Example: dpchaos sensitivity configs/what-matters.yaml -o what-matters.h5",
    )
    add = parser.add_argument
    parser.add_config("ensemble.count=4096")
    add(
        "-o",
        "--output",
        metavar="FILE.h5",
        type=Path,
        help="The indices (default: CONFIG.sensitivity.h5, in this folder); the figure is FILE.png",
    )
    parser.add_variables("What to analyse (default: every measured number)")
    add("--force", action="store_true", help="Replace an existing result and figure")
    add("--no-figure", action="store_true", help="Leave the figure to dpchaos plot")
    return parser


def _study() -> None:
    arguments = _parser().read()
    output = arguments.output or with_ending(arguments.config.name, ".sensitivity.h5")
    picture = not arguments.no_figure and Destination(
        with_ending(output, ".png"), Content.figure, [arguments.config], arguments.force
    )

    from .._studies.sensitivity import sensitivity

    # These take two seconds to import, which can pass while the engine works.
    later = ["scipy.stats"] + ["dpchaos._figures"] * (not arguments.no_figure)
    imports = Thread(target=lambda: list(map(import_module, later)), daemon=True)
    imports.start()
    study = sensitivity(
        arguments.config,
        arguments.variable,
        overrides=arguments.overrides,
        output=output,
        force=arguments.force,
        threads=arguments.threads,
        progress=not arguments.quiet,
    )
    imports.join()
    stream = None if arguments.quiet else sys.stdout
    say(f"{study.summary}\nWrote {output}", stream)
    if picture:
        from .._figures import plot
        from .._figures.page import save

        save(plot(study, arguments.variable), picture)
        say(f"Wrote {picture.path}", stream)


def main() -> int:
    return exit_status(_study)


if __name__ == "__main__":
    sys.exit(main())
