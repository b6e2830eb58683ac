"""What a newcomer has without the source folder: examples, help, the schema and the tutorial."""

import json
import re
from pathlib import Path

import jsonschema
import nbclient
import nbformat
import pytest
import yaml

import dpchaos as dp


def test_all_examples_are_the_ready_configs_and_each_has_a_line(dpchaos, root):
    dpchaos("examples", "--all")
    listing = dpchaos("examples").stdout
    for path in root.glob("configs/*"):
        assert Path("configs", path.name).read_bytes() == path.read_bytes()
        assert path.suffix != ".yaml" or re.search(rf"^{path.stem} +\S.{{20,115}}$", listing, re.M)


def test_an_example_brings_its_table_and_replaces_no_edit(dpchaos):
    dpchaos("examples", "from-table")
    dpchaos("check", "from-table.yaml")
    dpchaos("examples", "from-table")
    Path("releases.csv").write_text("mine")
    assert "--force" in dpchaos.refusal("examples", "from-table")
    assert Path("releases.csv").read_text() == "mine"
    assert "did you mean regimes" in dpchaos.refusal("examples", "regime")
    assert "dpchaos examples" in dpchaos.refusal("run", "configs/swing.yaml")


def test_help_knows_every_key_and_variable_of_a_run(dpchaos):
    assert "in m (default: 1)" in dpchaos("help", "l1").stdout
    assert "did you mean tolerance" in dpchaos.refusal("help", "tolerence")
    measures = ["flip", "lyapunov", "chaos", "divergence", "poincare", "linear", "trajectory"]
    result = dp.run({"start": {"theta1": 2}, "duration": 1, "measure": measures})
    keys = yaml.safe_load(result.attrs["config"])
    for name in (*result, *keys, *keys["pendulum"], *keys["integrator"], *keys["measure"]):
        assert name in dpchaos("help", name).stdout


@pytest.fixture
def validator(dpchaos):
    schema = json.loads(dpchaos("schema").stdout)
    kind = jsonschema.validators.validator_for(schema)
    kind.check_schema(schema)
    return kind(schema)


def test_every_ready_config_passes_the_schema_as_written_and_resolved(validator, root):
    for path in root.glob("configs/*.yaml"):
        validator.validate(yaml.safe_load(path.read_text()))
        validator.validate(yaml.safe_load(dp._results.read_config(path).yaml()))


@pytest.mark.parametrize(
    "text",
    [
        "durtion: 1",
        "pendulum: {lenght1: 1}",
        "measure: flips",
        "measure: {flip: {arms: 1}}",
        "integrator: {method: euler}",
        "sweep: {theta1: {from: 0, to: 1, cout: 3}}",
        "cases: {a: {theta3: 1}}",
    ],
)
def test_a_mistyped_key_fails_the_schema_as_it_fails_the_reader(validator, text):
    config = {"duration": 1, "measure": "flip"} | yaml.safe_load(text)
    assert not validator.is_valid(config)
    with pytest.raises(dp.InputError):
        dp.run(config)


def test_a_config_takes_the_units_of_tables():
    rest = {"start": {"theta1": 3}, "duration": 5, "measure": "flip"}
    typed = dp.run(rest | {"pendulum": {"l1": "20 cm", "l2": "250 mm", "m1": "500 g"}})
    assert typed.equals(dp.run(rest | {"pendulum": {"l1": 0.2, "l2": 0.25, "m1": 0.5}}))


def test_the_tutorial_runs_and_shows_its_figures_and_its_film(dpchaos):
    dpchaos("examples", "tutorial")
    book = nbclient.execute(nbformat.read("tutorial.ipynb", 4), timeout=200)
    outputs = [each for cell in book.cells for each in cell.get("outputs", [])]
    assert [each for each in outputs if each.get("name") == "stderr"] == []
    shown = [each.get("data", {}) for each in outputs]
    assert sum("image/png" in each for each in shown) == 3
    assert sum("<video" in each.get("text/html", "") for each in shown) == 1
    printed = "".join(each.get("text", "") for each in outputs)
    assert "peaks: [2.4  5.77] theory: [2.4  5.79]" in printed and "65,536" in printed
    assert [each.name for each in Path().iterdir()] == ["tutorial.ipynb"]
