"""What a measure adds to the general figures of its variables. Most measures need nothing."""

import xarray as xr

from .base import Additions
from .divergence import Divergence
from .flip import Flip
from .lyapunov import Lyapunov
from .poincare import Poincare

_BY_MEASURE = {
    "divergence": Divergence(),
    "flip": Flip(),
    "lyapunov": Lyapunov(),
    "poincare": Poincare(),
}


def additions_for(data: xr.DataArray) -> Additions:
    return _BY_MEASURE.get(data.attrs.get("origin", ""), Additions())
