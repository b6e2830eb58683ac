"""Runs the manual's examples, but for those marked `bash`, which need a cluster or a screen."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S)
    return [(language, text) for language, text in found if language in languages]


def succeed(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def small_configs(dpchaos):
    Path("configs").mkdir()
    for path in ROOT.glob("configs/*"):
        small = re.sub(r"count: (\d+)", lambda m: f"count: {min(int(m[1]), 32)}", path.read_text())
        Path("configs", path.name).write_text(small)


@pytest.mark.parametrize(
    "page",
    [each for each in PAGES if blocks(each, "sh", "yaml", "python")],
    ids=lambda page: page.name,
)
def test_examples_run(dpchaos, small_configs, page):
    env = os.environ | {"PATH": f"{dpchaos.path.parent}:{os.environ['PATH']}"}
    script = ""
    for language, text in blocks(page, "sh", "yaml", "python"):
        if language == "sh":
            succeed("bash", "-e", "-c", text, env=env)
        elif language == "yaml":
            dpchaos.run(text, "--force")
        else:
            script += text
    succeed(sys.executable, "-c", script)


def test_links_lead_somewhere():
    for page in PAGES:
        prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
        for target in re.findall(r'(?:\]\(|src=")([^)"#:]+)[)"#]', prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    succeed("cmake", "--install", ROOT / "build", "--prefix", folder)
    return folder


def output_of_program(source, prefix):
    """Built with the manual's compiler line."""
    Path("main.cpp").write_text(source)
    ((_, line),) = blocks(ROOT / "docs/library.md", "bash")
    return succeed("bash", "-e", "-c", line, env=os.environ | {"PREFIX": str(prefix)})


def test_an_installed_command_runs_an_installed_config(dpchaos, prefix):
    small = ["--set", "sweep.theta1.count=32", "--set", "sweep.theta2.count=32"]
    config = prefix / "share/dpchaos/configs/flip-fractal.yaml"
    assert "1,024 in all" in succeed(prefix / "bin/dpchaos", "run", config, *small)


@pytest.mark.parametrize("index", range(len(blocks(ROOT / "docs/library.md", "cpp"))))
def test_the_manuals_programs_print_what_it_says(dpchaos, prefix, index):
    page = ROOT / "docs/library.md"
    assert (
        output_of_program(blocks(page, "cpp")[index][1], prefix) == blocks(page, "text")[index][1]
    )


def test_a_cmake_project_finds_the_installed_library(dpchaos, prefix):
    page = ROOT / "docs/library.md"
    Path("CMakeLists.txt").write_text(blocks(page, "cmake")[0][1])
    Path("main.cpp").write_text(blocks(page, "cpp")[-1][1])
    succeed("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    succeed("cmake", "--build", "build")
    assert succeed("build/main") == blocks(page, "text")[-1][1]


def test_a_program_written_against_release_1_prints_what_it_did_then(dpchaos, prefix):
    source = (ROOT / "tests/programs/release_1.cpp").read_text()
    assert (
        output_of_program(source, prefix) == (ROOT / "tests/data/release-1-program.txt").read_text()
    )


def test_a_step_of_rk4_allocates_only_to_size_its_vectors(dpchaos, prefix):
    source = (ROOT / "tests/programs/no_allocation.cpp").read_text()
    assert output_of_program(source, prefix).split() == ["0", "0", "4", "0"]


def test_the_version_is_the_same_everywhere(dpchaos):
    version = dpchaos("--version").stdout.split()[1]
    assert f'version = "{version}"' in (ROOT / "pyproject.toml").read_text()
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == version
