"""All that a fit has found."""

from dataclasses import dataclass

import numpy as np

from .._numerics.angles import wrapped
from .._results import Array
from .decay import Decay
from .errors import Errors, Estimate
from .known import Known, first_length
from .model import FRICTION, K1, K2, KINDS, ZEROS, mode_frequencies, numbers_of
from .prediction import Predictions
from .solution import Solution

# In the order of a model.
_RATIOS = {"B": "1", "C": "1", "P": "1/s^2", "Q": "1/s^2", "d1": "1/s", "d2": "1/s"} | {
    "friction1": "1/s^2",
    "friction2": "1/s^2",
    "drag1": "1/m^3",
    "drag2": "1/m^3",
}


@dataclass
class Findings:
    found: Solution
    errors: Errors
    kinds: list[str]  # Of friction.
    decay: Decay
    predictions: Predictions | None
    noise: float
    length: Estimate  # Of arm 1, from the motion alone.
    known: Known
    pendulum: dict[str, float]
    causes: list[str]  # Why it is poor.

    def _ratios(self, model: Array) -> Array:
        ratios = model.copy()
        ratios[[K1, K2]] /= first_length(model, self.known) ** 3
        return ratios

    def estimates(self) -> dict[str, tuple[str, str, Estimate]]:
        """By variable: its words, its units and its value, which a poor fit withholds."""
        model = self.errors.of(self._ratios)
        model.low[FRICTION] = np.maximum(model.low[FRICTION], 0)
        untried = numbers_of(set(KINDS) - set(self.errors.freedom.kinds))
        for each in model:
            each[untried] = np.nan
        rows = {}
        for i, (symbol, units) in enumerate(_RATIOS.items()):
            ratio = Estimate(*(each[i] for each in model))
            rows[f"{symbol.lower()}_over_a"] = f"{symbol}/A", units, ratio
        turns = wrapped(model.value[ZEROS]) - model.value[ZEROS]
        zeros = self.errors.of(lambda each: (each[ZEROS] + turns).reshape(-1, 2).squeeze())
        modes = self.errors.of(mode_frequencies)
        rows |= {
            "mode_frequency": ("angular frequency of the normal mode", "rad/s", modes),
            "implied_l1": ("length of arm 1 that the motion implies", "m", self.length),
            "angle_zero": ("measured angle at which the model's is 0", "rad", zeros),
        }
        factor = np.nan if self.causes else 1
        return {
            name: (words, units, Estimate(*(factor * each for each in estimate)))
            for name, (words, units, estimate) in rows.items()
        }
