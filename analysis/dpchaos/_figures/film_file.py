"""Frames into a GIF or an MP4, one at a time."""

import errno
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from matplotlib.animation import FFMpegWriter
from PIL import GifImagePlugin, Image, ImageChops

from .._engine import InputError, write_derived_file
from .._results import Array

# For a GIF's palette: the colours that must be exact, and a sample of the others.
GifColors = Callable[[], tuple[Array, Array]]
# H.264 as browsers and phones play it: its usual colours, a bounded rate, and the index first.
_MP4 = (
    "-vf scale=out_color_matrix=bt709:flags=accurate_rnd -pix_fmt yuv420p -vcodec h264 -crf 18 "
    "-maxrate 40M -bufsize 40M -preset faster -colorspace bt709 -color_primaries bt709 "
    "-color_trc iec61966-2-1 -movflags +faststart -f mp4 -y"
)


def _is_gif(path: str | PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".gif"


def check_film(path: str | PathLike[str], rate: float) -> None:
    if Path(path).suffix.lower() not in (".gif", ".mp4"):
        raise InputError(f"cannot write {path}: the name of a film must end in .gif or .mp4")
    if not _is_gif(path) and not FFMpegWriter.isAvailable():
        raise InputError("an MP4 needs ffmpeg; install it, or write a .gif")
    most = 50 if _is_gif(path) else 120  # Browsers slow a faster GIF down.
    if not 0.1 <= rate <= most:
        raise InputError(f"this kind of film takes 0.1 to {most} frames a second, got {rate:g}")


def _palette(colors: GifColors) -> Image.Image:
    exact, sample = colors()
    rest = Image.fromarray(sample[None]).quantize(256 - len(exact), kmeans=4)
    rest.putpalette(exact.tobytes() + bytes(rest.getpalette() or ())[: 768 - exact.size])
    return rest


def _write_gif(path: Path, frames: Iterator[Array], rate: float, colors: GifColors | None) -> None:
    """Pillow's own writer would keep every frame in memory. One palette for all cannot flicker."""
    palette = colors and _palette(colors)
    last = None
    with path.open("wb") as file:
        for i, frame in enumerate(frames):
            image = Image.fromarray(frame)
            changes = (
                None
                if last is None
                else ImageChops.difference(image, last).getbbox() or (0, 0, 1, 1)
            )
            part = image.crop(changes).quantize(
                method=Image.Quantize.FASTOCTREE, palette=palette, dither=Image.Dither.NONE
            )
            if last is None:
                file.writelines(GifImagePlugin.getheader(part.copy(), info={"loop": 0})[0])
            # A GIF counts hundredths of a second.
            delay = 10 * (round(100 * (i + 1) / rate) - round(100 * i / rate))
            corner = changes[:2] if changes else (0, 0)
            chunks = GifImagePlugin.getdata(part, corner, duration=delay, include_color_table=True)
            file.writelines(chunks)
            chunks.clear()  # Older versions of Pillow keep it in a class.
            last = image
        file.write(b";")


def _with_even_sides(frame: Array) -> Array:
    rows, columns = (size % 2 for size in frame.shape[:2])
    return (
        np.pad(frame, ((0, rows), (0, columns), (0, 0)), "edge")
        if rows or columns
        else np.ascontiguousarray(frame)
    )


def _write_mp4(path: Path, frames: Iterator[Array], rate: float) -> None:
    even = map(_with_even_sides, frames)
    first = next(even)
    source = (
        f"-f rawvideo -pix_fmt rgb24 -s {first.shape[1]}x{first.shape[0]} -framerate {rate} -i -"
    )
    # Given the name, an ffmpeg that outlives us would make the file anew after its removal.
    with path.open("r+b") as file, TemporaryFile() as log:
        words = f"-loglevel error {source} {_MP4} /dev/fd/{file.fileno()}".split()
        ffmpeg = subprocess.Popen(
            [FFMpegWriter.bin_path(), *words],
            stdin=subprocess.PIPE,
            stderr=log,
            pass_fds=[file.fileno()],
        )
        with suppress(BrokenPipeError), ffmpeg:
            assert ffmpeg.stdin is not None
            for frame in chain([first], even):
                ffmpeg.stdin.write(frame.data)
        if ffmpeg.wait() != 0:
            log.seek(0)
            raise OSError(
                errno.EIO, "ffmpeg failed: " + log.read().decode(errors="replace").strip()
            )


def write_film(
    path: str | PathLike[str], frames: Iterator[Array], rate: float, colors: GifColors | None = None
) -> None:
    """The frames are RGB and of one size. A film that fails leaves an older one as it was."""
    if _is_gif(path):
        write_derived_file(path, lambda partial: _write_gif(partial, frames, rate, colors))
    else:
        write_derived_file(path, lambda partial: _write_mp4(partial, frames, rate))
