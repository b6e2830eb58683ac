"""What every figure must satisfy."""

import io
from itertools import combinations

import matplotlib as mpl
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


def assert_tidy(figure):
    """No label, legend or panel covers another or leaves the page. The data lie in the panels."""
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
    assert figure.axes[0].get_ylabel() or figure.axes[0].get_xlabel()
