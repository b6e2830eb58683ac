"""Options are declared once, and reach the commands, the help and the manual from there."""

import inspect
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from figure_checks import assert_tidy, legend_of
from matplotlib.figure import Figure
from warm_start import COMMANDS

import dpchaos as dp
from dpchaos import _recipes

POSITIONAL = {"result", "config", "data", "a", "b"}
FOR_PYTHON_ALONE = {"ax", "progress", "announce"}
OTHER_FLAGS = {"overrides": "set", "slices": "slice", "key": "no-key", "verify": "no-verify"}
OTHER_FLAGS |= {"since": "from", "until": "to"}


@pytest.fixture(scope="module")
def swing():
    return dp.run({"start": {"theta1": 1}, "duration": 3, "measure": "trajectory"})


@pytest.mark.parametrize("command", COMMANDS)
def test_each_keyword_is_in_the_docstring_and_has_a_flag(dpchaos, command):
    function, printed = getattr(dp, command), dpchaos(command, "--help").stdout
    names = set(inspect.signature(function).parameters)
    assert set(re.findall(r"^    (\w+): ", function.__doc__, re.M)) == names
    for name in names - POSITIONAL - FOR_PYTHON_ALONE:
        assert re.search(f"--{OTHER_FLAGS.get(name, name.replace('_', '-'))}\\s", printed)


def test_an_unknown_keyword_is_refused_with_the_nearest_option(swing):
    with pytest.raises(TypeError, match=r"plot\(\) has no option 'colour'; did you mean color"):
        dp.plot(swing, colour="time")


def test_a_kind_is_refused_unless_the_result_suits_it(swing):
    with pytest.raises(dp.InputError, match="no kind 'pie'; choose from orbit, .*uncertainty"):
        dp.plot(swing, kind="pie")
    with pytest.raises(dp.InputError, match="the kind fit needs"):
        dp.plot(swing, kind="fit")
    with pytest.raises(dp.InputError, match="the kind overview needs"):
        dp.plot(dp.power_spectrum(swing), kind="overview")


def test_python_takes_files_and_names_a_film_as_the_commands_do(dpchaos, window):
    dpchaos.run(window)
    assert_tidy(dp.plot("a.h5"))
    dp.film("a.yaml", seconds=0.1)
    assert Path("a.mp4").exists()
    assert "<video" in dp.film(window, seconds=0.1)._repr_html_()
    assert sorted(map(str, Path().glob("*.mp4"))) == ["a.mp4"]


def test_the_real_hand_over_draws_the_same_picture_as_the_tests_fork(dpchaos, cold_dpchaos, window):
    dpchaos.run(window)
    seconds = [os.times().children_user]
    for command, name in ((dpchaos, "warm.png"), (cold_dpchaos, "cold.png")):
        command("plot", "a.h5", "-o", name)
        seconds.append(os.times().children_user)
    warm, cold = np.diff(seconds)
    assert warm < cold / 3, "the launcher has not left the work to a fork"
    assert Path("warm.png").read_bytes() == Path("cold.png").read_bytes()
    assert "cannot read" in cold_dpchaos.refusal("compare", "a.h5", "missing.h5")


def test_an_installed_command_sets_up_its_signals_before_the_slow_imports(root):
    script = """import sys
from dpchaos import _commands
_commands.leave_on_signals = lambda: print({"numpy", "xarray", "matplotlib"} & set(sys.modules))
sys.argv = ["/some-folder/dpchaos-compare", "--help"]
_commands.main()"""
    env = os.environ | {"PYTHONPATH": str(root / "build/python")}
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, env=env)
    assert printed.startswith("set()\nusage: dpchaos compare")


def test_the_reference_page_is_that_of_the_docstrings(root):
    page = runpy.run_path(str(root / "scripts/python_reference.py"))["page"]()
    advice = "run: python scripts/python_reference.py > docs/python-reference.md"
    assert (root / "docs/python-reference.md").read_text() == page + "\n", advice


def test_the_manuals_recipe_does_what_its_page_says(root, swing, monkeypatch):
    page = (root / "docs/architecture.md").read_text()
    (code,) = re.findall(r"^```py\n(.*?)^```", page, re.M | re.S)
    exec(code, module := {"__package__": "dpchaos._recipes"})
    monkeypatch.setattr(_recipes, "RECIPES", [*_recipes.RECIPES, module["BEND"]])
    figure = dp.plot(swing, kind="bend", angles="deg", width="8.6cm")
    assert_tidy(figure)
    (axes,) = figure.axes
    assert (axes.get_ylabel(), legend_of(figure)) == ("bend (deg)", ["θ2 − θ1"])
    np.testing.assert_allclose(axes.lines[0].get_ydata(), np.degrees(swing.theta2 - swing.theta1))
    assert dp.plot(swing, kind="bend", x_range=(1, 2)).axes[0].get_xlim() == (1, 2)
    with pytest.warns(UserWarning, match="the largest bend"):
        dp.plot(swing, kind="bend", ax=Figure().subplots())
    with pytest.raises(dp.InputError, match="x has no meaning for the figure of the bend"):
        dp.plot(swing, kind="bend", x="theta1")


@pytest.mark.parametrize("options", [{"y": "theta1"}, {"x": "x2", "y": "y2", "color": "time"}])
def test_assert_tidy_sees_data_outside_a_panel(swing, options):
    figure = dp.plot(swing, **options)
    assert_tidy(figure)
    figure.axes[0].set(aspect="auto", xlim=(0.5, 1))
    with pytest.raises(AssertionError, match="leaves the panel"):
        assert_tidy(figure)
