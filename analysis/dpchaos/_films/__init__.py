"""Films of a map: as time runs, in a zoom, or along a third axis."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from .. import _engine
from .._engine import InputError
from .._figures.film_file import film_destination, write_film
from .._figures.scales import Range
from .._results import Array, ConfigSource, FilePath, progress_bar, read_config, thread_count
from . import along, in_time
from . import zoom as zooms
from .key import SMALLEST, Key
from .light import downsampled, to_light, to_srgb
from .subject import Subject

_MOST_FRAMES = 1_000_000


def film(
    config: ConfigSource,
    output: FilePath,
    *,
    zoom: float | str | None = None,
    toward: Sequence[float | str] | str | None = None,
    over: str | None = None,
    fps: float = 30,
    seconds: float | None = None,
    variable: str | None = None,
    colors: str | Sequence[str] | None = None,
    color_range: Range | None = None,
    code_colors: Sequence[str] = (),
    mark_untrusted: bool = False,
    slices: Sequence[str] = (),
    downsample: int = 1,
    key: bool = True,
    verify: bool = True,
    overrides: Sequence[str] = (),
    force: bool = False,
    threads: int | None = None,
    progress: bool = True,
    announce: Callable[[str], object] = str,
) -> str:
    """Films the map of a config as time runs, unless `zoom` or `over` is given. Returns a summary.

    Args:
        config: As for `run`.
        output: An .mp4, which needs ffmpeg, or a .gif.
        zoom: The last frame's width, along the map's first axis.
        toward: The last frame's centre, or "auto" to find one. By default, the map's own.
        over: A third axis to film along.
        fps, seconds: The film's rate and length.
        variable, colors, color_range, mark_untrusted, downsample: As for `dpchaos image`.
        code_colors, slices: The same, as in ["impossible=#000"] and ["m2=0.5"].
        key: Whether the frames show the clock, the colours' key and the scale.
        verify: Whether a zoom's key frames are computed with `verify: refine`.
        force: Whether a file that is not as dpchaos wrote it may be replaced.
        overrides, threads, progress: As for `run`.
        announce: Gets lines about a zoom, before its long work begins.

    Raises:
        InputError: Before any work.
    """
    if zoom is not None and over is not None:
        raise InputError("a film is a zoom or runs along an axis, and cannot be both")
    if zoom is None and (toward is not None or not verify):
        raise InputError("--toward and --no-verify are for a zoom; give --zoom WIDTH")
    if not 1 <= downsample <= 64:
        raise InputError(f"--downsample must be from 1 to 64, got {downsample}")
    run = read_config(config, overrides)
    destination = film_destination(output, fps, run.files, force)
    for warning in run.warnings():
        warnings.warn(warning, stacklevel=2)
    for axis, point in _engine.cuts_of(run, slices).items():
        run = _engine.cut_config(run, axis, point)
    colors = colors if colors is None or isinstance(colors, str) else ",".join(colors)
    over = over and along.axis_named(run, over)
    subject = Subject(
        run, variable, colors, color_range, code_colors, mark_untrusted, thread_count(threads), over
    )
    shape = (-(-subject.y.size // downsample), -(-subject.x.size // downsample))
    has_key = key and min(shape) >= SMALLEST

    def frames_in(usual: float) -> int:
        count = fps * (usual if seconds is None else seconds)
        if not 1.5 <= count <= _MOST_FRAMES:
            raise InputError(f"a film needs from 2 to {_MOST_FRAMES:,} frames, got {count:g}")
        return round(count)

    with progress_bar(1, progress) as bar:

        def show(done: float) -> None:
            bar.update(done - bar.n)

        if zoom is not None:
            shrinking = zooms.shrinking_of(subject, zoom)
            count = frames_in(zooms.usual_seconds(shrinking))
            folder = Path(output).with_suffix(".keys")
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
        *[f"A frame with a side under {SMALLEST} pixels has no key."] * (key and not has_key),
    ]
    return "\n".join(lines) + "\n"


def _gif_colors(subject: Subject, is_blended: bool) -> tuple[Array, Array]:
    """Those that must be exact, and a sample of the rest."""
    scale, codes = subject.value_colors, subject.code_palette
    pure = scale[np.arange(1 << 16) * 40_503 % len(scale)]
    greys = np.repeat(np.linspace(0, 255, 12).astype(np.uint8)[:, None], 3, axis=1)
    random = np.random.default_rng(0)
    others = np.concatenate([pure[:1000], codes[:-2].repeat(40, axis=0)])
    mixes = to_light(random.choice(others, (2, 1 << 15))).mean(axis=1, keepdims=True)
    samples = [pure, pure[:8000] // 3] + [to_srgb(mixes)[0]] * is_blended
    exact = [codes, greys] + [scale] * (len(scale) < 32)
    return np.concatenate(exact), np.concatenate(samples)
