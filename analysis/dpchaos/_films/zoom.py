"""A zoom, made from one key frame for each octave."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from .. import _engine
from .._engine import Config, InputError
from .._results import Array
from .course import Course, Window, find_target, whole_map
from .light import resampled, to_light, to_srgb
from .subject import (
    Limits,
    OnProgress,
    Painted,
    Reel,
    Shot,
    Subject,
    failure_notes,
    painted,
    stage,
    trust_notes,
    trust_of,
)

Number = float | str


def _number(given: Number, units: str, what: str) -> float:
    try:
        return _engine.parse_number(str(given), "" if units == "1" else units)[0]
    except ValueError as error:
        raise InputError(f"{what} {error}") from None


def shrinking_of(subject: Subject, width: Number) -> float:
    """The last frame's width over the first one's."""
    whole = whole_map(subject).width[0]
    last = _number(width, subject.x.units, "--zoom")
    if not 0 < last < whole:
        raise InputError(f"--zoom must be above 0 and below the map's width, {whole:.6g}")
    return float(last / whole)


def usual_seconds(shrinking: float) -> float:
    return max(round(-0.75 * np.log2(shrinking)), 2)


def _key_file(
    config: Config, folder: Path, number: int, threads: int, progress: OnProgress
) -> Path:
    """Named by its config and the engine's version, so that films of others keep theirs."""
    digest = hashlib.sha256((_engine.source_digest + config.yaml()).encode()).hexdigest()
    path = folder / f"{number:02}-{digest[:12]}.h5"
    if not _engine.is_own_result(path, config):
        _engine.run_to_file(config, path, threads, True, progress)
    return path


def _smoothed(subject: Subject, all_limits: list[Limits | None]) -> Array | None:
    """On the scale's own warp, so that the range drifts and never jumps."""
    if all_limits[0] is None:
        return None
    warped = np.log(np.array(all_limits)) if subject.is_log else np.array(all_limits)
    padded = np.pad(warped, ((1, 1), (0, 0)), "edge")
    return np.asarray((padded[:-2] + 2 * warped + padded[2:]) / 4)


def _box(view: Window, key: Window, counts: Array) -> Array:
    """The edges of the view among the key frame's pixels, which have their top row first."""
    middle = counts / 2 + (view.center - key.center) / key.width * (counts - 1) * (1, -1)
    reach = view.width / key.width * counts / 2
    return np.concatenate([middle - reach, middle + reach])


def _add_inset(frame: Array, inner: Array, box: Array, along: float) -> None:
    """The next key frame fades in over its part, with edges that sharpen as it grows."""
    counts = np.array(frame.shape[:0:-1])
    scale = (box[2:] - box[:2]) / counts
    first = np.clip(np.ceil(-box[:2] / scale - 1e-6), 0, counts).astype(int)
    end = np.clip(np.floor((counts - box[:2]) / scale + 1e-6), 0, counts).astype(int)
    if (end <= first).any():
        return
    edges = np.concatenate([box[:2] + first * scale, box[:2] + end * scale])
    across, down = (
        np.minimum(np.minimum(at, at[::-1]) / max(0.15 * (1 - along) * at.size, 1e-9), 1).astype(
            "f4"
        )
        for at in (np.arange(size) + 0.5 for size in end - first)
    )
    part = frame[:, first[1] : end[1], first[0] : end[0]]
    inset = resampled(inner, (across.size, down.size), edges)
    inset -= part
    inset *= np.float32(along) * down[:, None] * across
    part += inset


def _frames(
    subject: Subject, course: Course, keys: list[Path], warped: Array | None, count: int
) -> Iterator[Shot]:
    counts = np.array([subject.x.size, subject.y.size])

    def limits_at(octave: float) -> Limits | None:
        if warped is None:
            return None
        ends = [np.interp(octave, range(len(warped)), each) for each in warped.T]
        low, high = np.exp(ends) if subject.is_log else ends
        return float(low), float(high)

    def light_of(key: int, colored_as: int) -> Array:
        options = subject.options_for(limits_at(colored_as))
        return to_light(painted(_engine.paint_file(keys[key], options)).rgb)

    octaves = np.linspace(0, course.octaves, count)
    inner = light_of(0, 0)
    for key in range(course.octaves):
        outer, inner = inner, light_of(key + 1, key + 1)
        # Both pass from the colour range of one key frame to that of the next.
        drift, inner_drift = light_of(key, key + 1) - outer, light_of(key + 1, key) - inner
        for octave in octaves[np.minimum(octaves.astype(int), course.octaves - 1) == key]:
            view, along = course.offset(octave), float(octave - key)
            box = _box(view, course.offset(key), counts)
            frame = resampled(
                outer + np.float32(along) * drift, (subject.x.size, subject.y.size), box
            )
            _add_inset(
                frame,
                inner + np.float32(1 - along) * inner_drift,
                _box(view, course.offset(key + 1), counts),
                along,
            )
            yield Shot(
                to_srgb(frame), "", limits_at(octave), view.width[0] * counts[0] / (counts[0] - 1)
            )


def _plainness_notes(subject: Subject, last: Painted) -> list[str]:
    values = last.values
    if np.isnan(values).all():
        return ["The last frame has no values; raise the duration, or try --toward auto."]
    if (
        subject.has_history
        or not np.isfinite(values).all()
        or np.ptp(values) > 1e-3 * np.abs(values).max()
    ):
        return []
    return ["The last frame is smooth; --toward auto finds a place that is not."]


def reel(
    subject: Subject,
    shrinking: float,
    toward: Sequence[Number] | str | None,
    verify: bool,
    folder: Path,
    count: int,
    progress: OnProgress,
    announce: Callable[[str], object],
) -> Reel:
    whole, config = whole_map(subject), subject.at_the_end().with_verify(verify)
    _engine.Coloring(config, subject.options_for(None))  # It refuses a mark with nothing to mark.
    if toward == "auto":
        target = find_target(
            subject, config.with_verify(False), shrinking, stage(progress, 0, 0.02)
        )
        announce(f"Zooming toward {target[0]},{target[1]}")
    elif toward is None:
        target = whole.center
    elif isinstance(toward, str) or len(toward) != 2:
        raise InputError("--toward needs X,Y or auto")
    else:
        sides = zip(toward, (subject.x, subject.y), strict=True)
        target = np.array([_number(given, side.units, "--toward") for given, side in sides])
    course = Course(whole, target, shrinking)
    configs = [config] + [
        course.window(i + 1).of(config, (subject.x, subject.y), (subject.x.size, subject.y.size))
        for i in range(course.octaves)
    ]

    def shots() -> Iterator[Shot]:
        folder.mkdir(exist_ok=True)
        announce(
            f"{len(configs)} key frames go into {folder}, where the same command finds them again."
        )
        keys, all_limits, trust, failures = [], [], [], 0
        ends = np.linspace(0.02, 0.85, len(configs) + 1)
        for i, each in enumerate(configs):
            keys.append(
                _key_file(each, folder, i, subject.threads, stage(progress, *ends[i : i + 2]))
            )
            picture = painted(_engine.paint_file(keys[-1], subject.options_for(None)))
            all_limits.append(subject.limits_for(picture.values))
            trust.append(trust_of(picture))
            failures += picture.failures
        film.notes += (
            failure_notes(failures)
            + trust_notes(config, trust)
            + _plainness_notes(subject, picture)
        )
        for i, shot in enumerate(
            _frames(subject, course, keys, _smoothed(subject, all_limits), count)
        ):
            yield shot
            progress(0.85 + 0.15 * (i + 1) / count)

    film = Reel(
        shots(),
        f"zooming to a width of {shrinking * whole.width[0]:.4g} at {target[0]},{target[1]}",
    )
    return film
