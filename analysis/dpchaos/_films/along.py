"""A map along a third axis."""

from collections.abc import Iterator

import numpy as np

from .. import _engine
from .._engine import Config, InputError, suggestion
from .._figures.selection import spread_evenly
from .._words import point_text
from .subject import (
    OnProgress,
    Reel,
    Shot,
    Subject,
    axes_of,
    failure_notes,
    stage,
    trust_notes,
    trust_of,
)


def axis_named(config: Config, name: str) -> str:
    known = list(axes_of(config))
    for each in known:
        if name in (each, config.keys_by_name().get(each)):
            return each
    raise InputError(f"the config has no axis {name!r} to film along; {suggestion(name, known)}")


def usual_seconds(subject: Subject, name: str, fps: float) -> float:
    """A frame for each point, or more if there are only a few."""
    size = axes_of(subject.config)[name].size
    return size * max(round(min(size, 4) * fps / size), 1) / fps


def reel(subject: Subject, name: str, count: int, progress: OnProgress) -> Reel:
    """All frames share one colour range, which comes from coarse maps."""
    config, axis = subject.at_the_end(), axes_of(subject.config)[name]
    is_long = count >= axis.size
    places = np.arange(count) * axis.size // count if is_long else spread_evenly(axis.size, count)
    points, repeats = np.unique(places, return_counts=True)
    limits = subject.coloring.range()
    if not subject.has_limits:
        few = points[spread_evenly(points.size, 12)]
        coarse = (config.cut(name, each).thinned(4096) for each in few)
        limits = subject.limits_for(np.array([subject.values_of(each) for each in coarse]))

    def shots() -> Iterator[Shot]:
        failures, trust = 0, []
        for i, (point, repeat) in enumerate(zip(points, repeats, strict=True)):
            part = stage(progress, i / points.size, (i + 1) / points.size)
            picture = subject.paint(config.cut(name, point), limits, part)
            failures += picture.failures
            trust.append(trust_of(picture))
            words = point_text(axis[point], _engine.typed_angles(config))
            yield from [Shot(picture.rgb, words, limits)] * repeat
        film.notes += failure_notes(failures) + trust_notes(subject.config, trust)

    film = Reel(shots(), f"at {points.size:,} of the {axis.size:,} values of {name}")
    return film
