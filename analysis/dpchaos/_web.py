"""The window as one file for a browser."""

import base64
import gzip
import html
import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

import xarray as xr

from ._engine import Content, Destination, InputError, page_subject
from ._options import Flag, Forcing, output_flag, takes
from ._results import ConfigSource, FilePath, config_of, read_config

_TEMPLATE = Path(__file__).resolve().with_name("page.html")


@dataclass(frozen=True)
class PageOptions(Forcing):
    config: Annotated[
        ConfigSource | xr.Dataset,
        Flag("A YAML config, or a result to open on; in Python, as for run", "CONFIG", Path),
    ]
    output: Annotated[
        FilePath | None,
        output_flag("By default ./CONFIG.html; in Python, by default none", "FILE.html"),
    ] = None
    _: KW_ONLY
    title: Annotated[str, Flag("A heading", "TEXT")] = ""
    overrides: Annotated[
        Sequence[str],
        Flag("Keys to change, each as in duration=20", "KEY=VALUE", names=("--set",), repeats=True),
    ] = ()


@dataclass(frozen=True)
class WebPage:
    html: str

    def __repr__(self) -> str:
        return f"<a page of {len(self.html) / 1e6:.1f} MB, which a notebook shows>"

    def _repr_html_(self) -> str:
        frame = 'style="width: 100%; height: 620px; border: 0" allow="fullscreen"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'


@takes(PageOptions)
def page(options: PageOptions) -> WebPage:
    """Makes the window into one file for any browser. A notebook shows what it returns.

    Its attribute `html` is the file's text. Given a result's file, it opens on the stored map.
    """
    if not _TEMPLATE.exists():
        raise InputError(
            "this build has no engine for browsers; run scripts/page in the source folder and "
            "install again, or install the wheel"
        )
    source = options.config
    if isinstance(source, xr.Dataset):
        if not set(config_of(source).start_axes()) <= set(source.dims):
            raise InputError("a page needs a whole result; give the part a config of its own")
        source = source.encoding.get("source") or config_of(source).yaml()
    config = read_config(source, options.overrides)
    file = options.output and Destination(options.output, Content.page, config.files, options.force)
    for warning in config.warnings():
        warnings.warn(warning, stacklevel=3)
    is_text = isinstance(source, Mapping) or "\n" in str(source)
    yaml, angles, cells = page_subject(config, None if is_text else str(source))
    packed = {
        name: base64.b64encode(gzip.compress(values, 6, mtime=0)).decode()
        for name, values in cells.items()
    }
    subject = json.dumps(
        {"title": options.title, "config": yaml, "angles": angles, "cells": packed}
    )
    # Nothing but "<" can end the element that holds it.
    text = _TEMPLATE.read_text("utf-8").replace("@SUBJECT@", subject.replace("<", r"\u003c"))
    if file:
        file.publish(lambda partial: partial.write_text(text, "utf-8"))
    return WebPage(text)
