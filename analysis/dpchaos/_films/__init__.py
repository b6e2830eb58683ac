"""Films of a map: as time runs, in a zoom, or along a third axis."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .. import _engine
from .._engine import InputError
from .._options import takes
from .._results import Array, progress_bar, read_config
from .._video.film_file import Film, film_destination, find_ffmpeg, somewhere, write_film
from . import along, in_time
from . import zoom as zooms
from .key import SMALLEST, Key
from .light import downsampled, to_light, to_srgb
from .options import FilmOptions
from .subject import Subject

__all__ = ["FilmOptions", "film"]

_MOST_FRAMES = 1_000_000


@takes(FilmOptions)
def film(options: FilmOptions) -> Film:
    """Films the map of a config as time runs, unless `zoom` or `over` is given.

    It returns a summary, which a notebook shows as the film. Without an output, a config that is
    no file leaves none. Bad input raises InputError before any work.
    """
    output = options.path(".mp4" if find_ffmpeg() else ".gif")
    with somewhere(output) as path:
        return Film.of(_write(options, path), path, keep=output is None)


def _write(options: FilmOptions, path: Path) -> str:
    zoom, over, fps, downsample = options.zoom, options.over, options.fps, options.downsample
    if zoom is not None and over is not None:
        raise InputError("a film is a zoom or runs along an axis, and cannot be both")
    if zoom is None and (options.toward is not None or not options.verify):
        raise InputError("--toward and --no-verify are for a zoom; give --zoom WIDTH")
    if not 1 <= downsample <= 64:
        raise InputError(f"--downsample must be from 1 to 64, got {downsample}")
    run = read_config(options.config, options.overrides)
    destination = film_destination(path, fps, run.files, options.force)
    for warning in run.warnings():
        warnings.warn(warning, stacklevel=4)
    for axis, point in _engine.cuts_of(run, options.slices).items():
        run = run.cut(axis, point)
    over = over and along.axis_named(run, over)
    subject = Subject(run, options, over)
    shape = (-(-subject.y.size // downsample), -(-subject.x.size // downsample))
    has_key = options.key and min(shape) >= SMALLEST

    def frames_in(usual: float) -> int:
        count = fps * (usual if options.seconds is None else options.seconds)
        if not 1.5 <= count <= _MOST_FRAMES:
            raise InputError(f"a film needs from 2 to {_MOST_FRAMES:,} frames, got {count:g}")
        return round(count)

    with progress_bar(1, options.progress) as bar:

        def show(done: float) -> None:
            bar.update(done - bar.n)

        if zoom is not None:
            shrinking = zooms.shrinking_of(subject, zoom)
            count = frames_in(zooms.usual_seconds(shrinking))
            folder = path.with_suffix(".keys")
            toward, verify, announce = options.toward, options.verify, options.announce
            reel = zooms.reel(subject, shrinking, toward, verify, folder, count, show, announce)
        elif over:
            count = frames_in(along.usual_seconds(subject, over, fps))
            reel = along.reel(subject, over, count, show)
        else:
            count = frames_in(in_time.usual_seconds(subject))
            reel = in_time.reel(subject, count, show)

        def frames() -> Iterator[Array]:
            labels = Key(subject, shape)
            for shot in reel.shots:
                rgb = downsampled(shot.rgb, downsample)
                yield labels.drawn_on(rgb, shot) if has_key else rgb

        is_blended = zoom is not None or downsample > 1
        write_film(destination, frames(), fps, lambda: _gif_colors(subject, is_blended))
    what = "both angles" if subject.coloring.kind() == "angles" else subject.name
    lines = [
        f"{shape[1]} x {shape[0]}, {count:,} frames in {count / fps:.4g} s: {what}, {reel.words}.",
        f"{subject.x.name} runs right and {subject.y.name} up.",
        *reel.notes,
    ]
    if options.key and not has_key:
        lines.append(f"A frame with a side under {SMALLEST} pixels has no key.")
    return "\n".join(lines) + "\n"


def _gif_colors(subject: Subject, is_blended: bool) -> tuple[Array, Array]:
    """The colours that must be exact, and a sample of the rest."""
    scale, codes = subject.value_colors, subject.code_palette
    pure = scale[np.arange(1 << 16) * 40_503 % len(scale)]
    greys = np.repeat(np.linspace(0, 255, 12).astype(np.uint8)[:, None], 3, axis=1)
    random = np.random.default_rng(0)
    others = np.concatenate([pure[:1000], codes[:-2].repeat(40, axis=0)])
    mixes = to_light(random.choice(others, (2, 1 << 15))).mean(axis=1, keepdims=True)
    samples = [pure, pure[:8000] // 3, *(to_srgb(mixes) if is_blended else ())]
    exact = [codes, greys, scale] if len(scale) < 32 else [codes, greys]
    return np.concatenate(exact), np.concatenate(samples)
