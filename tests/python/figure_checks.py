"""What every figure must satisfy."""

import io
from itertools import combinations

import matplotlib as mpl
import numpy as np
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.legend import Legend


def texts(figure):
    svg = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg", dpi=30)
    return svg.getvalue().replace("&lt;", "<").replace("&gt;", ">")


def flat(text):
    return " ".join(text.split())


def legend_of(figure):
    return [flat(text.get_text()) for each in figure.findobj(Legend) for text in each.get_texts()]


def _words(figure):
    yield from figure.texts
    for axes in figure.axes:
        yield axes.title
        for axis in (axes.xaxis, axes.yaxis):
            yield from (axis.label, axis.offsetText)
            low, high = sorted(axis.get_view_interval())
            for tick, at in zip(axis.get_major_ticks(), axis.get_majorticklocs(), strict=False):
                yield from (tick.label1, tick.label2) if low <= at <= high else ()


def _data(axes):
    """Each artist that shows data, with its points in pixels."""
    for line in axes.lines:
        if line.get_transform() == axes.transData:  # A line across the panel is only a guide.
            yield line, axes.transData.transform(line.get_xydata())
    for each in axes.collections:
        if isinstance(each, PathCollection):
            yield each, each.get_offset_transform().transform(each.get_offsets())
        elif isinstance(each, QuadMesh):
            yield each, axes.transData.transform(each.get_coordinates().reshape(-1, 2))
        elif each.get_transform() == axes.transData:
            for path in each.get_paths():
                yield each, axes.transData.transform(path.vertices)
    for patch in axes.patches:
        if patch.get_data_transform() == axes.transData:
            yield patch, patch.get_transform().transform(patch.get_path().vertices)
    for image in axes.images:
        yield image, image.get_window_extent().corners()


def _assert_data_in_panels(figure, cropped):
    caption = flat(figure.get_suptitle())
    for axes in (each for each in figure.axes if each.get_label() != "<colorbar>"):
        name, box, is_empty = flat(axes.get_ylabel()), axes.bbox.padded(0.5), True
        # These two kinds of panel may leave out extreme values, if the caption says so.
        is_spectrum = flat(axes.get_xlabel()).startswith("angular frequency")
        is_said = is_spectrum and "spectra are cut off" in caption
        is_said |= name == "stability" and "stabilities beyond" in caption
        for artist, points in _data(axes):
            if is_spectrum and artist is axes.lines[0]:
                points = points[4:]  # The mean was removed, which empties the first bins.
            points = points[np.isfinite(points).all(axis=1)]
            outside = (points < box.min) | (points > box.max)
            is_empty &= outside.any(axis=1).all()
            for side, beyond in zip("xy", outside.T, strict=True):
                if beyond.any() and side not in cropped and not (is_said and side == "y"):
                    raise AssertionError(f"{artist} leaves the panel of {name!r} along {side}")
        assert not (cropped and is_empty), f"nothing is left in the panel of {name!r}"


def assert_tidy(figure, cropped=""):
    """No label, legend or panel covers another or leaves the page, and the data lie in the panels.

    `cropped` names the sides, "x" or "y", along which the figure is meant to show only a part.
    """
    figure.draw_without_rendering()
    with mpl.rc_context(figure.settings):
        words = [each for each in _words(figure) if each.get_visible() and each.get_text()]
        things = [
            (each, each.get_window_extent().padded(-1))
            for each in (*words, *dict.fromkeys(figure.findobj(Legend)), *figure.axes)
        ]
    assert [(a, b) for (a, one), (b, other) in combinations(things, 2) if one.overlaps(other)] == []
    assert [each for each, box in things if figure.bbox.count_contains(box.corners()) < 4] == []
    assert not any(
        each.offsetText.get_text() for axes in figure.axes for each in (axes.xaxis, axes.yaxis)
    )
    first = figure.axes[0]  # On a slide of regimes, the title has the quantity with its units.
    assert first.get_ylabel() or first.get_xlabel() or first.get_title() == "angle (deg)"
    _assert_data_in_panels(figure, cropped)
