"""Rank the keys of ensemble.spread by their Sobol' indices.

Example: dpchaos sensitivity configs/what-matters.yaml -o what-matters.h5
"""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from threading import Thread

from .._engine import with_ending
from .._studies.sensitivity import SensitivityOptions, sensitivity
from .flags import Illustrating


def main(options: SensitivityOptions, extras: Illustrating) -> None:
    output = Path(options.output or with_ending(Path(str(options.config)).name, ".sensitivity.h5"))
    picture = extras.picture(output, [options.config], options.force)
    # These take two seconds to import, which can pass while the engine works.
    later = ["scipy.stats", "dpchaos._recipes"] if picture else ["scipy.stats"]
    imports = Thread(target=lambda: list(map(import_module, later)), daemon=True)
    imports.start()
    study = sensitivity(**vars(replace(options, output=output, progress=not extras.quiet)))
    imports.join()
    extras.say(f"{study.summary}\nWrote {output}")
    extras.draw(picture, study, options.variable)
