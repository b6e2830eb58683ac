"""Scaling frames in linear light, in which a mean is what the eye sees from afar."""

import numpy as np
from PIL import Image

from .._results import Array

_CODES = np.arange(256) / 255
_LIGHT = np.where(_CODES <= 0.04045, _CODES / 12.92, ((_CODES + 0.055) / 1.055) ** 2.4).astype("f4")
_STEPS = 8191
_SRGB = np.searchsorted((_LIGHT[1:] + _LIGHT[:-1]) / 2, np.arange(_STEPS + 1) / _STEPS).astype("u1")


def to_light(rgb: Array) -> Array:
    """Indexed by channel, row and column."""
    return np.asarray(_LIGHT.take(rgb.transpose(2, 0, 1)))


def to_srgb(light: Array) -> Array:
    steps = (light * _STEPS + 0.5).astype(np.intp)
    return np.stack(list(_SRGB.take(steps, mode="clip")), axis=-1)


def resampled(light: Array, size: tuple[int, int], box: Array) -> Array:
    """`box` has the left, top, right and bottom of the part to take, in pixels."""
    left, top, right, bottom = np.clip(box, 0, light.shape[:0:-1] * 2)
    part = (left, top, right, bottom)
    return np.array(
        [Image.fromarray(each).resize(size, Image.Resampling.BICUBIC, part) for each in light]
    )


def downsampled(rgb: Array, k: int) -> Array:
    if k == 1:
        return rgb
    return to_srgb(np.array([Image.fromarray(each).reduce(k) for each in to_light(rgb)]))
