"""Research on the double pendulum's chaos, on the same engine as the `dpchaos` command."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._engine import InputError as InputError
from ._engine import version as _version

__version__ = _version

if TYPE_CHECKING:
    from ._films import film as film
    from ._fitting import fit as fit
    from ._numerics.attractor import basins as basins
    from ._numerics.spectrum import power_spectrum as power_spectrum
    from ._numerics.uncertainty import uncertainty_exponent as uncertainty_exponent
    from ._recipes import plot as plot
    from ._results import open as open
    from ._results import run as run
    from ._studies.comparison import compare as compare
    from ._studies.sensitivity import sensitivity as sensitivity
    from ._video.animation import animate as animate
    from ._web import page as page
else:
    # xarray and matplotlib take a second to import, and the commands must answer Ctrl-C before.
    _HOMES = {
        "animate": "._video.animation",
        "plot": "._recipes",
        "film": "._films",
        "page": "._web",
        "fit": "._fitting",
        "open": "._results",
        "run": "._results",
        "compare": "._studies.comparison",
        "sensitivity": "._studies.sensitivity",
        "basins": "._numerics.attractor",
        "power_spectrum": "._numerics.spectrum",
        "uncertainty_exponent": "._numerics.uncertainty",
    }
    __all__ = sorted(["InputError", "__version__", *_HOMES])

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
