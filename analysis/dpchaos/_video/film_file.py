"""Frames into a GIF or an MP4, one at a time."""

import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from pathlib import Path
from subprocess import PIPE

import numpy as np
from matplotlib.animation import FFMpegWriter
from PIL import GifImagePlugin, Image, ImageChops

from .._engine import Content, Destination, InputError
from .._results import Array, FilePath

# For a GIF's palette: the colours that must be exact, and a sample of the others.
GifColors = Callable[[], tuple[Array, Array]]
# H.264 as browsers and phones play it: its usual colours, a bounded rate, and the index first.
_H264 = (
    "-vf scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
    "-vcodec libx264 -crf 18 -maxrate 40M -bufsize 40M -preset faster -colorspace bt709 "
    "-color_primaries bt709 -color_trc iec61966-2-1"
)


def _ffmpeg(width: int, height: int, rate: float, output: str) -> list[str]:
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -framerate {rate} -i -"
    return [FFMpegWriter.bin_path(), *f"-loglevel error -xerror {source} {_H264} {output}".split()]


def _first_line(log: bytes) -> str:
    return log.decode(errors="replace").strip().partition("\n")[0]


def film_destination(
    path: FilePath, rate: float, inputs: Sequence[FilePath], force: bool
) -> Destination:
    """Raises InputError if such a film cannot be made here."""
    destination = Destination(path, Content.film, inputs, force)
    is_gif = destination.ending() == ".gif"
    most = 50 if is_gif else 120  # Browsers slow a faster GIF down.
    if not 0.1 <= rate <= most:
        raise InputError(f"this kind of film takes 0.1 to {most} frames a second, got {rate:g}")
    if is_gif:
        return destination
    if not FFMpegWriter.isAvailable():
        raise InputError("an MP4 needs ffmpeg; install it, or write a .gif")
    command = _ffmpeg(16, 16, rate, "-f null -")
    trial = subprocess.run(command, input=bytes(16 * 16 * 3), capture_output=True)
    if trial.returncode != 0:
        raise InputError(
            f"an MP4 needs an ffmpeg with libx264, and this one says: {_first_line(trial.stderr)}; "
            "install a GPL build of it, or write a .gif"
        )
    return destination


def _palette(colors: GifColors) -> Image.Image:
    exact, sample = colors()
    rest = Image.fromarray(sample[None]).quantize(256 - len(exact), kmeans=4)
    rest.putpalette(exact.tobytes() + bytes(rest.getpalette() or ())[: 768 - exact.size])
    return rest


def _write_gif(path: Path, frames: Iterator[Array], rate: float, colors: GifColors | None) -> None:
    """Pillow's own writer would keep every frame in memory. A shared palette avoids flicker."""
    palette = colors and _palette(colors)
    last = None
    with path.open("wb") as file:
        for i, frame in enumerate(frames):
            image = Image.fromarray(frame)
            changes = None  # The box to store, which is all of the first frame.
            if last is not None:
                changes = ImageChops.difference(image, last).getbbox() or (0, 0, 1, 1)
            method, dither = Image.Quantize.FASTOCTREE, Image.Dither.NONE
            part = image.crop(changes).quantize(method=method, palette=palette, dither=dither)
            if last is None:
                file.writelines(GifImagePlugin.getheader(part.copy(), info={"loop": 0})[0])
            # A GIF counts hundredths of a second.
            delay = 10 * (round(100 * (i + 1) / rate) - round(100 * i / rate))
            corner = changes[:2] if changes else (0, 0)
            chunks = GifImagePlugin.getdata(part, corner, duration=delay, include_color_table=True)
            file.writelines(chunks)
            chunks.clear()  # Older versions of Pillow reuse this list for every frame.
            last = image
        file.write(b";")


def _with_even_sides(frame: Array) -> Array:
    rows, columns = (size % 2 for size in frame.shape[:2])
    if rows or columns:
        return np.pad(frame, ((0, rows), (0, columns), (0, 0)), "edge")
    return np.ascontiguousarray(frame)


def _is_whole_mp4(path: Path) -> bool:
    """Whether the MP4's top-level boxes add up to its size. On a full disk, ffmpeg may exit 0."""
    kinds, place, end = set(), 0, path.stat().st_size
    with path.open("rb") as file:
        while place < end:
            head = os.pread(file.fileno(), 16, place)
            size = int.from_bytes(head[8:] if head[:4] == b"\0\0\0\1" else head[:4], "big")
            if size < 8:
                return False
            kinds.add(head[4:8])
            place += size
    return place == end and kinds >= {b"moov", b"mdat"}


def _write_mp4(path: Path, frames: Iterator[Array], rate: float) -> str:
    """Returns the cause if it fails."""
    even = map(_with_even_sides, frames)
    first = next(even)
    # ffmpeg gets a descriptor. With the name, it could recreate the file after Ctrl-C removed it.
    with path.open("r+b") as file, ThreadPoolExecutor(1) as reader:
        output = f"-movflags +faststart -f mp4 -y /dev/fd/{file.fileno()}"
        command = _ffmpeg(first.shape[1], first.shape[0], rate, output)
        ffmpeg = subprocess.Popen(command, stdin=PIPE, stderr=PIPE, pass_fds=[file.fileno()])
        assert ffmpeg.stdin is not None and ffmpeg.stderr is not None
        log = reader.submit(ffmpeg.stderr.read)
        with ffmpeg, suppress(BrokenPipeError), ffmpeg.stdin:
            for frame in chain([first], even):
                ffmpeg.stdin.write(frame.data)
    if ffmpeg.returncode == 0 and _is_whole_mp4(path):
        return ""
    return _first_line(log.result()) or "it has left the film unfinished"


def write_film(
    destination: Destination, frames: Iterator[Array], rate: float, colors: GifColors | None = None
) -> None:
    """The frames are RGB and of one size. A film that fails leaves an older one as it was."""

    def write(partial: Path) -> None:
        if destination.ending() == ".gif":
            _write_gif(partial, frames, rate, colors)
        elif cause := _write_mp4(partial, frames, rate):
            raise RuntimeError(f"cannot write {destination.path}: ffmpeg failed: {cause}")

    destination.publish(write)
