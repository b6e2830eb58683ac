"""Frames into a GIF or an MP4, one at a time."""

import base64
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import chain
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryDirectory

import matplotlib as mpl
import numpy as np
from PIL import GifImagePlugin, Image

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


_CLEAR = 255  # In a GIF's palette, the place for pixels that have not changed.
_MOST_INLINE = 30e6  # Bytes of a file that a notebook takes in.


class Film(str):
    """A film's summary, which a notebook shows as the film. `data` is the file's content."""

    path: Path
    _kept: bytes | None

    @classmethod
    def of(cls, summary: str, path: Path, keep: bool) -> "Film":
        film = cls(summary)
        film.path, film._kept = path.absolute(), path.read_bytes() if keep else None
        return film

    @property
    def data(self) -> bytes:
        return self._kept or self.path.read_bytes()

    def _repr_html_(self) -> str | None:
        if not self._kept and self.path.stat().st_size > _MOST_INLINE:
            return None
        text = base64.b64encode(self.data).decode()
        if self.path.suffix.lower() == ".gif":
            return f'<img alt="A film of pendulums" src="data:image/gif;base64,{text}">'
        look = 'controls loop autoplay muted style="max-width: 100%"'
        return f'<video {look} src="data:video/mp4;base64,{text}"></video>'


def find_ffmpeg() -> str | None:
    """The system's, or the one that pip can bring without root."""
    with suppress(ImportError):
        return shutil.which(mpl.rcParams["animation.ffmpeg_path"]) or str(
            import_module("imageio_ffmpeg").get_ffmpeg_exe()
        )
    return None


@contextmanager
def somewhere(path: FilePath | None) -> Iterator[Path]:
    """The path, or one that lasts only meanwhile."""
    if path is not None:
        yield Path(path)
        return
    with TemporaryDirectory() as folder:
        yield Path(folder, "film.mp4" if find_ffmpeg() else "film.gif")


def _ffmpeg(width: int, height: int, rate: float, output: str) -> list[str]:
    source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -framerate {rate} -i -"
    return [str(find_ffmpeg()), *f"-loglevel error -xerror {source} {_H264} {output}".split()]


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
    if not find_ffmpeg():
        raise InputError('an MP4 needs ffmpeg; run "pip install imageio-ffmpeg", or write a .gif')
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
    rest = Image.fromarray(sample[None]).quantize(_CLEAR - len(exact), kmeans=4)
    rest.putpalette((exact.tobytes() + bytes(rest.getpalette() or ()))[: 3 * _CLEAR])
    return rest


def _write_gif(path: Path, frames: Iterator[Array], rate: float, colors: GifColors) -> None:
    """Pillow's own writer would keep every frame in memory. A shared palette avoids flicker."""
    palette, last = _palette(colors), None
    with path.open("wb") as file:
        for i, frame in enumerate(frames):
            image = Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE)
            image.putpalette(bytes(palette.getpalette() or ()).ljust(768, b"\0"))
            indices, box = np.asarray(image), (0, 0, *image.size)
            if last is None:
                file.writelines(GifImagePlugin.getheader(image.copy(), info={"loop": 0})[0])
            else:
                box = Image.fromarray(indices != last).getbbox() or (0, 0, 1, 1)
                if (indices == last).mean() > 0.8:  # Otherwise the holes would cost more.
                    image.paste(_CLEAR, mask=Image.fromarray(indices == last))
            # A GIF counts hundredths of a second.
            delay = 10 * (round(100 * (i + 1) / rate) - round(100 * i / rate))
            form = {"duration": delay, "disposal": 1} | ({"transparency": _CLEAR} if i else {})
            chunks = GifImagePlugin.getdata(image.crop(box), box[:2], **form)
            file.writelines(chunks)
            chunks.clear()  # Older versions of Pillow reuse this list for every frame.
            last = indices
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
    destination: Destination, frames: Iterator[Array], rate: float, colors: GifColors
) -> None:
    """The frames are RGB and of one size. A film that fails leaves an older one as it was."""

    def write(partial: Path) -> None:
        if destination.ending() == ".gif":
            _write_gif(partial, frames, rate, colors)
        elif cause := _write_mp4(partial, frames, rate):
            raise RuntimeError(f"cannot write {destination.path}: ffmpeg failed: {cause}")

    destination.publish(write)
