"""The rules of docs/architecture.md."""

import re
from pathlib import Path

import dpchaos as dp

ROOT = Path(__file__).resolve().parents[2]
ROOMS = re.findall(r"^\| `lib/(\w+)` ", (ROOT / "docs/architecture.md").read_text(), re.M)
MEASURES = [path.stem.removesuffix("_kernel") for path in ROOT.glob("lib/measures/*_kernel.cpp")]
MEASURES.remove("registry")


def test_each_folder_of_lib_uses_only_those_above_it():
    assert {*ROOMS, "include"} == {path.name for path in ROOT.glob("lib/*") if path.is_dir()}
    for rank, room in enumerate(ROOMS):
        for path in ROOT.glob(f"lib/{room}/*"):
            used = set(re.findall(r'#include "(\w+)/', path.read_text()))
            assert used <= {"dpchaos", *ROOMS[: rank + 1]}, path


def test_the_python_package_imports_downward():
    layers = [
        "_engine",
        "_words",
        "_results",
        "_trust",
        "_options",
        "_numerics",
        "_studies",
        "_fitting",
    ]
    layers += ["_figures", "_recipes", "_video", "_films", "_web", "_commands"]
    folder = ROOT / "analysis/dpchaos"
    assert {path.stem for path in folder.glob("_[a-z]*")} == set(layers)
    for rank, layer in enumerate(layers[1:], 1):
        for path in [*folder.glob(f"{layer}.py"), *folder.glob(f"{layer}/**/*.py")]:
            used = set(re.findall(r"from \.+(?: import )?(_\w+)", path.read_text()))
            assert used <= set(layers[: rank + 1]), path


def test_only_a_measures_own_files_and_figures_name_its_variables():
    options = {
        "lyapunov": {"spectrum": True, "every": 1},
        "divergence": {"every": 1},
        "linear": {"every": 1},
        "observe": {"own_question": {"first": "t > 0.5"}},
        "family": {"energy": 2, "points": 1},
        "manifold": {"points": 1},
    }
    driven = ["attractor", "strobe"]
    config = {
        "ensemble": {"count": 2, "energy": 1},
        "measure": {name: options.get(name) for name in MEASURES if name not in driven},
        "duration": 1,
        "verify": "refine",
    }
    damped = {"pendulum": {"damping1": 1}, "duration": 200, "measure": "attractor"}
    drive = {"drive": {"frequency": 9, "torque1": 1}, "measure": driven}
    variables = {**dp.run(config), **dp.run(damped), **dp.run(damped | drive)}
    # Names such as theta1, energy and lyapunov are also those of keys and measures.
    words = {
        *dp._engine.Config.parse("measure: flip\nduration: 1", [], None).numbers(0, {}),
        *MEASURES,
    }
    names = {name for name, data in variables.items() if data.origin in MEASURES} - words
    assert {"flip_time", "chaotic_fraction", "trusted_until", "turns1", "strobe_theta1"} <= names
    # These draw or analyse trajectories, with what other measures add to them.
    of_trajectories = ["trajectory.py", "animation.py", "integrators.py", "regimes.py"]
    sources = [
        *ROOT.glob("lib/**/*pp"),
        *ROOT.glob("apps/**/*pp"),
        *ROOT.glob("analysis/**/*pp"),
        *ROOT.glob("analysis/**/*.py"),
    ]
    for path in sources:
        # A fit reads the columns that export writes, and has a mode_frequency of its own.
        if path.parent.name == "_fitting":
            continue
        if path.stem.removesuffix("_kernel") in MEASURES or path.name in (
            "format_1.cpp",
            "verdict.cpp",  # It declares the variables that say what is right.
            "motion_variables.hpp",  # Trajectories and formulas share these.
            "bifurcation.py",  # The figure of strobe and poincare.
            "fit.py",
            *of_trajectories,
        ):
            continue
        pattern = r"""["'](\w+)["']""" + (r"|\.(\w+)" if path.suffix == ".py" else "")
        found = {"".join(each) for each in re.findall(pattern, path.read_text())}
        assert found & names == set(), path
