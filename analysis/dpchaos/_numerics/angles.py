"""Angles on the circle."""

import numpy as np

from .._results import Array


def wrapped(angles: Array) -> Array:
    return np.asarray((angles + np.pi) % (2 * np.pi) - np.pi)
