"""A map as time runs."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from .._engine import Coloring, Config, HistoryFrames, InputError
from .._results import STATE, Array, in_memory
from .subject import (
    OnProgress,
    Reel,
    Shot,
    Subject,
    advice_notes,
    failure_notes,
    stage,
    trust_notes,
    trust_of,
)

_BATCH_BYTES = 200 << 20
_MOST_IN_BATCH = 256


def is_event(subject: Subject) -> bool:
    reason = subject.config.declarations().get(subject.about.get("explained_by", ""), {})
    return subject.about.get("units") == "s" and "none_in_time" in reason.get("flag_meanings", "")


def usual_seconds(subject: Subject) -> float:
    """Real time, within reason."""
    return float(np.clip(subject.duration, 2, 60)) if subject.has_history else 10


def reel(subject: Subject, count: int, progress: OnProgress) -> Reel:
    if subject.has_history:
        return _history(subject, count, progress)
    if is_event(subject):
        return _filling(subject, count, progress)
    declared = subject.config.declarations().items()
    histories = [
        f"--variable {name}, "
        for name, about in declared
        if about.get("stands_for") == subject.name and "own_axis" in about
    ]
    raise InputError(
        f"{subject.name} does not change with time; "
        f"give {''.join(histories)}--zoom, --over, or --colors angles"
    )


def _clock(time: float, step: float) -> str:
    return f"t = {time:.{max(-int(np.floor(np.log10(step))), 0)}f} s"


def _sample(config: Config, times: Array, threads: int) -> xr.Dataset:
    return in_memory(config.sampled_at(list(times)), threads, float)[0]


def _horizon_notes(subject: Subject, times: Array) -> list[str]:
    """How long a sample of the cells can be believed, by `verify` or by the true orbits."""
    config = subject.config.with_trajectory(STATE[:2]).thinned(1024)
    found = _sample(config, times, subject.threads)
    if verdict := found[STATE[0]].attrs.get("trusted_by"):
        is_right, words = found[verdict].values[..., None] >= found.time.values, "pass verify"
    else:
        errors = found - _sample(config.by_taylor_method(), times, subject.threads)
        is_right = (abs(errors[list(STATE[:2])].to_array()) <= 0.01).all("variable").values
        words = "stay within 0.01 rad of the true orbit"
    is_right = is_right[found.get("on_section", found.failed + 1).values > 0]
    if not is_right.size:
        return []
    shares = np.minimum.accumulate(is_right, axis=1).mean(axis=0)
    share = "all" if shares[-1] == 1 else f"{np.floor(100 * shares[-1]):g}%"
    until = times[max(int((shares >= 0.99).sum()) - 1, 0)]
    earlier = f", and 99% until {until:.3g} s" if shares[-1] < 0.99 else ""
    note = f"Of a sample of {len(is_right):,} cells, {share} {words} to the end{earlier}"
    return [f"{note}.", *advice_notes(config, shares[-1] == 1)]


def _history(subject: Subject, count: int, progress: OnProgress) -> Reel:
    config, shape = subject.config, (subject.y.size, subject.x.size, 3)
    times = np.linspace(0, subject.duration, count)
    few = np.linspace(0, subject.duration, min(count, 101))
    limits = subject.coloring.range()
    if not subject.has_limits:
        values = _sample(config.thinned(4096), few, subject.threads)[subject.name]
        limits = subject.limits_for(values.values)
    frames = HistoryFrames(config, Coloring(config, subject.options_for(limits)), shape[1])
    batch = int(np.clip(_BATCH_BYTES // np.prod(shape), 2, min(count, _MOST_IN_BATCH)))

    def shots() -> Iterator[Shot]:
        pixels = np.empty((batch, *shape), np.uint8)
        for first in range(0, count, batch):
            some = times[first : first + batch]
            middle = (first + some.size / 2) / count
            part = stage(progress, first / count, middle)
            frames.paint(list(some), pixels, subject.threads, part)
            for i, time in enumerate(some):
                yield Shot(pixels[i], _clock(time, times[1]), limits)
                progress(middle + (i + 1) / count / 2)
        film.notes += failure_notes(frames.failures())

    film = Reel(shots(), f"from 0 to {subject.duration:g} s", _horizon_notes(subject, few))
    return film


def _filling(subject: Subject, count: int, progress: OnProgress) -> Reel:
    """The clock runs on the colours' log scale, because most events come early."""

    def shots() -> Iterator[Shot]:
        whole = subject.paint(subject.config, None, stage(progress, 0, 0.7))
        limits = subject.limits_for(whole.values)
        assert limits is not None
        waiting = subject.code_palette[subject.coloring.meanings.index("none_in_time")]
        pixels = np.where(np.isnan(whole.values)[..., None], whole.rgb, waiting)
        order = np.argsort(whole.values, axis=None)
        early = np.nan_to_num(whole.values.flat[order[order.size // 25]])
        first = np.clip(early, subject.duration / 1000, subject.duration / 4)
        times = np.geomspace(first, subject.duration, count)
        ends = np.searchsorted(whole.values.ravel()[order], times, "right")
        for i, (time, new) in enumerate(zip(times, np.split(order, ends), strict=False)):
            pixels.reshape(-1, 3)[new] = whole.rgb.reshape(-1, 3)[new]
            yield Shot(pixels, _clock(time, time / 100), limits)
            progress(0.7 + 0.3 * (i + 1) / count)
        film.notes += failure_notes(whole.failures) + trust_notes(subject.config, [trust_of(whole)])

    film = Reel(shots(), f"as it fills in, up to {subject.duration:g} s")
    return film
