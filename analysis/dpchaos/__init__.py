"""Research on the double pendulum's chaos, on the same engine as the `dpchaos` command."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._engine import InputError
from ._engine import version as __version__

__all__ = [
    "InputError",
    "__version__",
    "animate",
    "basins",
    "compare",
    "film",
    "fit",
    "open",
    "plot",
    "power_spectrum",
    "run",
    "sensitivity",
    "uncertainty_exponent",
]

if TYPE_CHECKING:
    from ._figures import animate, plot
    from ._films import film
    from ._fitting import fit
    from ._numerics.attractor import basins
    from ._numerics.spectrum import power_spectrum
    from ._numerics.uncertainty import uncertainty_exponent
    from ._results import open, run
    from ._studies.comparison import compare
    from ._studies.sensitivity import sensitivity
else:
    # xarray and matplotlib take a second to import, and the commands must answer Ctrl-C before.
    _HOMES = {
        "animate": "._figures",
        "plot": "._figures",
        "film": "._films",
        "fit": "._fitting",
        "open": "._results",
        "run": "._results",
        "compare": "._studies.comparison",
        "sensitivity": "._studies.sensitivity",
        "basins": "._numerics.attractor",
        "power_spectrum": "._numerics.spectrum",
        "uncertainty_exponent": "._numerics.uncertainty",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
