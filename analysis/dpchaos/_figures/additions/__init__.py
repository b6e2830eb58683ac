"""What a measure adds to the general figures of its variables. Most measures need nothing."""

import xarray as xr

from ..selection import is_run
from .attractor import Attractor
from .base import Additions
from .divergence import Divergence
from .family import Family
from .flip import Flip
from .lyapunov import Lyapunov
from .periodic import Periodic
from .poincare import Poincare
from .strobe import Strobe

# Each class is named after its measure.
_CLASSES = (Attractor, Divergence, Family, Flip, Lyapunov, Periodic, Poincare, Strobe)
_BY_MEASURE = {each.__name__.lower(): each() for each in _CLASSES}


def additions_for(data: xr.DataArray) -> Additions:
    return _BY_MEASURE.get(data.attrs.get("origin", ""), Additions())


def all_additions(result: xr.Dataset) -> list[Additions]:
    if not is_run(result):
        return []
    origins = {each.attrs.get("origin") for each in result.data_vars.values()}
    return [additions for name, additions in _BY_MEASURE.items() if name in origins]
