"""A map as time runs."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from .. import _engine
from .._engine import Coloring, Config, HistoryFrames, InputError
from .._results import STATE, Array, in_memory
from .subject import OnProgress, Reel, Shot, Subject, failure_notes, stage, trust_notes, trust_of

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
    raise InputError(
        f"{subject.name} does not change with time; give --zoom, --over, or --colors angles"
    )


def _clock(time: float, step: float) -> str:
    return f"t = {time:.{max(-int(np.floor(np.log10(step))), 0)}f} s"


def _sample(config: Config, times: Array, threads: int) -> xr.Dataset:
    return in_memory(_engine.sampled_at(config, list(times)), threads, float)[0]


def _horizon_note(subject: Subject, times: Array) -> str:
    """From a sample of the cells, against double-double."""
    config = _engine.thinned(_engine.with_trajectory(subject.config, STATE[:2]), 1024)
    found, truth = (
        _sample(each, times, subject.threads)[list(STATE[:2])].to_array()
        for each in (config, _engine.in_double_double(config))
    )
    is_right = (abs(found - truth) <= 0.01).all("variable").values.reshape(-1, times.size)
    shares = np.minimum.accumulate(is_right, axis=1).mean(axis=0)
    sample = f"Of a sample of {len(is_right):,} cells"
    if shares[-1] == 1:
        return f"{sample}, all stay within 0.01 rad of double-double to the end."
    until = times[max(int((shares >= 0.99).sum()) - 1, 0)]
    start = f"99% stay within 0.01 rad of double-double until {until:.3g} s, and "
    return f"{sample}, {start * bool(until < times[-1])}{np.floor(100 * shares[-1]):g}% to the end."


def _history(subject: Subject, count: int, progress: OnProgress) -> Reel:
    config, shape = subject.config, (subject.y.size, subject.x.size, 3)
    times = np.linspace(0, subject.duration, count)
    few = np.linspace(0, subject.duration, min(count, 101))
    limits = subject.coloring.range()
    if not subject.has_limits:
        values = _sample(_engine.thinned(config, 4096), few, subject.threads)[subject.name]
        limits = subject.limits_for(values.values)
    frames = HistoryFrames(config, Coloring(config, subject.options_for(limits)), shape[1])
    batch = int(np.clip(_BATCH_BYTES // np.prod(shape), 2, min(count, _MOST_IN_BATCH)))

    def shots() -> Iterator[Shot]:
        pixels = np.empty((batch, *shape), np.uint8)
        for first in range(0, count, batch):
            some = times[first : first + batch]
            middle = (first + some.size / 2) / count
            frames.paint(
                list(some), pixels, subject.threads, stage(progress, first / count, middle)
            )
            for i, time in enumerate(some):
                yield Shot(pixels[i], _clock(time, times[1]), limits)
                progress(middle + (i + 1) / count / 2)
        film.notes += failure_notes(frames.failures())

    is_precise = any("double-double" in value for _, value in config.flat_keys())
    notes = [] if is_precise else [_horizon_note(subject, few)]
    film = Reel(shots(), f"from 0 to {subject.duration:g} s", notes)
    return film


def _filling(subject: Subject, count: int, progress: OnProgress) -> Reel:
    """The clock runs on the colours' log scale, because most events come early."""

    def shots() -> Iterator[Shot]:
        whole = subject.paint(subject.config, None, stage(progress, 0, 0.7))
        limits = subject.limits_for(whole.values)
        assert limits is not None
        palette = np.frombuffer(subject.coloring.palette(), np.uint8).reshape(-1, 3)
        meanings = subject.coloring.meanings
        waiting = palette[meanings.index("none_in_time") - len(meanings)]
        pixels = np.where(np.isnan(whole.values)[..., None], whole.rgb, waiting)
        order = np.argsort(whole.values, axis=None)
        early = np.nan_to_num(whole.values.flat[order[order.size // 25]])
        times = np.geomspace(
            np.clip(early, subject.duration / 1000, subject.duration / 2), subject.duration, count
        )
        ends = np.searchsorted(whole.values.ravel()[order], times, "right")
        for i, (time, new) in enumerate(zip(times, np.split(order, ends), strict=False)):
            pixels.reshape(-1, 3)[new] = whole.rgb.reshape(-1, 3)[new]
            yield Shot(pixels, _clock(time, time / 100), limits)
            progress(0.7 + 0.3 * (i + 1) / count)
        film.notes += failure_notes(whole.failures) + trust_notes([trust_of(subject, whole)])

    film = Reel(shots(), f"as it fills in, up to {subject.duration:g} s")
    return film
