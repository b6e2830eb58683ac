"""Runs the manual's examples, and compares what they print with what the manual shows.

The words after a block's opening fence say what is done with it:

sh, yaml, python   Run. A page's Python blocks run last, as one script.
cpp, cmake         Built and run, if they are in library.md.
py                 A part of the package, which test_options.py runs.
bash               Not run, because it needs a cluster, a screen or a long time.
csv                Must be one of the files in configs/.
text               All that the block before it prints. A line of `...` stands for omitted lines.
text approximate   The same, where the page says that the last digits differ between machines.
text not-output    Anything else. It is not checked.
"""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path

import pytest
import yaml
from same_bits import shrink

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LIBRARY = ROOT / "docs/library.md"

FENCED = re.compile(r"^```([^\n]*)\n(.*?)^```", re.M | re.S)
DECIMAL = r"-?\d+\.\d+(?:e[-+]?\d+)?"
RUN = ("sh", "yaml", "python")
OUTPUT = ("text", "text approximate")


@dataclass
class Block:
    kind: str
    text: str
    output: "Block | None" = None


def blocks(page, *kinds):
    """The page's blocks of these kinds, or all. An output is attached to the block before it."""
    found = []
    for kind, text in FENCED.findall(page.read_text()):
        if kind in OUTPUT and found and not found[-1].output:
            found[-1].output = Block(kind, text)
        else:
            found.append(Block(kind, text))
    return [block for block in found if not kinds or block.kind in kinds]


def prose(page):
    return FENCED.sub("", page.read_text())


def matches(shown, printed):
    """Whether an output block shows this text.

    In an approximate block a decimal may be off by one in its last digit. Machines differ by less
    than that: a fit's ratios by 1e-11, and its exponent, which has two digits, by 3%. So they can
    only tip the rounding. Whole numbers and words must be equal.
    """
    pieces = re.split(rf"(^\.\.\.\n|{DECIMAL})", shown.text, flags=re.M)
    pattern, decimals = "", []
    for piece in pieces:
        if piece == "...\n":
            pattern += r"(?:.*\n)+?"
        elif shown.kind == "text approximate" and re.fullmatch(DECIMAL, piece):
            pattern += rf"({DECIMAL}|-?\d+)"  # 4.0 may be printed as 4.
            decimals.append(Decimal(piece))
        else:
            pattern += re.escape(piece)
    found = re.fullmatch(pattern, printed)
    return bool(found) and all(
        abs(Decimal(real) - number) <= Decimal(10) ** number.as_tuple().exponent
        for real, number in zip(found.groups(), decimals, strict=True)
    )


def assert_shown(example, printed):
    if example.output and not matches(example.output, printed):
        assert printed == example.output.text, example.text  # Fails, with pytest's diff.


def succeed(*command, stderr=subprocess.PIPE, **options):
    done = subprocess.run(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=stderr, text=True, **options
    )
    assert done.returncode == 0, done.stdout + (done.stderr or "")
    return done.stdout


def copy_configs(examples):
    """Each config is shrunk, unless it is named in an example whose output the page shows."""
    named = " ".join(each.text for each in examples if each.output)
    Path("configs").mkdir()
    for path in ROOT.glob("configs/*"):
        text = path.read_text()
        if path.suffix == ".yaml" and f"configs/{path.name}" not in named:
            config = shrink(yaml.safe_load(text))
            if path.name == "standing.yaml":  # It is animated, at a cost for every frame.
                config["duration"] = 0.25
            text = yaml.safe_dump(config, sort_keys=False)
        Path("configs", path.name).write_text(text)


@pytest.mark.parametrize(
    "page", [each for each in PAGES if blocks(each, *RUN)], ids=lambda page: page.name
)
def test_examples_run_and_print_what_the_page_shows(dpchaos, page):
    copy_configs(blocks(page, *RUN))
    env = os.environ | {"PATH": f"{dpchaos.path.parent}:{os.environ['PATH']}"}
    terminal = partial(succeed, env=env, stderr=subprocess.STDOUT)  # It shows both streams.
    for example in blocks(page, "sh", "yaml"):
        if example.kind == "sh":
            assert_shown(example, terminal("bash", "-e", "-c", example.text))
        else:
            Path("example.yaml").write_text(example.text)
            assert_shown(example, terminal(dpchaos.path, "run", "example.yaml", "--force"))
    if examples := blocks(page, "python"):
        script = "print(end='\\f')\n".join(each.text for each in examples)
        outputs = terminal(sys.executable, "-u", "-c", script).split("\f")
        for example, printed in zip(examples, outputs, strict=True):
            assert_shown(example, printed)


def test_every_block_is_checked_or_marked_as_something_else():
    tables = [path.read_text() for path in ROOT.glob("configs/*.csv")]
    for page in PAGES:
        assert "```" not in prose(page), f"{page.name} has an unclosed or indented block"
        compared = (*RUN, "cpp") if page == LIBRARY else RUN
        for block in blocks(page):
            where = f"{page.name}: {block.text}"
            assert block.kind in (*RUN, "cpp", "cmake", "py", "bash", "csv", "text not-output"), (
                where
            )
            assert block.kind in compared or not block.output, where
            assert block.kind != "csv" or block.text in tables, where


@pytest.mark.parametrize(
    ("kind", "shown", "printed", "agrees"),
    [
        ("text", "t 1.25\n", "t 1.26\n", False),
        ("text", "t 1.25\n", "t 1.25\nwarning\n", False),
        ("text", "...\nt 1.25\n...\n", "a\nb\nt 1.25\nc\n", True),
        ("text", "...\nt 1.25\n...\n", "a\nt 1.257\nc\n", False),
        ("text approximate", "t 1.25\n", "t 1.26\n", True),
        ("text approximate", "t 4.1 s\n", "t 4 s\n", True),
        ("text approximate", "t 1.25\n", "t 1.27\n", False),
        ("text approximate", "t 1.25\n", "t -1.25\n", False),
        ("text approximate", "24 frames\n", "25 frames\n", False),
    ],
)
def test_only_the_marked_differences_are_allowed(kind, shown, printed, agrees):
    assert matches(Block(kind, shown), printed) == agrees


def anchors(page):
    """As GitHub makes them from headings. A repeated one gets -1, -2 and so on."""
    names = []
    for heading in re.findall(r"^#+ (.*)", prose(page), re.M):
        words = re.sub(r"\]\([^)]*\)", "", heading)
        names.append(re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-"))
    return {
        f"{name}-{repeat}" if repeat else name
        for name in names
        for repeat in range(names.count(name))
    }


def test_links_lead_to_files_and_headings_that_exist():
    broken = []
    for page in sorted({*PAGES, *ROOT.glob("*.md")}):
        for link in re.findall(r'(?:\]\(|src=")([^)":]+)[)"]', prose(page)):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    succeed("cmake", "--install", ROOT / "build", "--prefix", folder)
    return folder


def output_of_program(source, prefix):
    """Built with the manual's compiler line."""
    Path("main.cpp").write_text(source)
    (line,) = blocks(LIBRARY, "bash")
    return succeed("bash", "-e", "-c", line.text, env=os.environ | {"PREFIX": str(prefix)})


def test_an_installed_command_runs_an_installed_config(dpchaos, prefix):
    small = ["--set", "sweep.theta1.count=32", "--set", "sweep.theta2.count=32"]
    config = prefix / "share/dpchaos/configs/flip-fractal.yaml"
    assert "1,024 in all" in succeed(prefix / "bin/dpchaos", "run", config, *small)


@pytest.mark.parametrize("index", range(len(blocks(LIBRARY, "cpp"))))
def test_the_manuals_programs_print_what_it_says(dpchaos, prefix, index):
    example = blocks(LIBRARY, "cpp")[index]
    assert output_of_program(example.text, prefix) == example.output.text


def test_a_cmake_project_finds_the_installed_library(dpchaos, prefix):
    example = blocks(LIBRARY, "cpp")[-1]
    Path("CMakeLists.txt").write_text(blocks(LIBRARY, "cmake")[0].text)
    Path("main.cpp").write_text(example.text)
    succeed("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    succeed("cmake", "--build", "build")
    assert succeed("build/main") == example.output.text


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
