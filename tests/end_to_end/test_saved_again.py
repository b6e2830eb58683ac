"""A result that xarray has changed and saved again is read rightly, or refused with the cause."""

import csv
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import dpchaos as dp

CHANGES = {
    "sorted": lambda result: result.sortby("case"),
    "reversed": lambda result: result.sortby("start_theta1", ascending=False),
    "cut": lambda result: result.isel(start_theta1=slice(1, 4)),
    "one case": lambda result: result.sel(case="b"),
    "one cell": lambda result: result.isel(case=0, start_theta1=4, start_theta2=1),
    "masked": lambda result: result.where(result.start_theta1 > 1.7),
    "dropped": lambda result: result.where(result.start_theta1 > 1.7, drop=True),
    "transposed": lambda result: result.transpose("start_theta1", "case", ...),
    "one variable": lambda result: result[["flip_time"]],
}


@pytest.fixture
def result(dpchaos, window):
    dpchaos.run(window + "cases: {z: {m2: 0.5}, b: }\nverify: true")
    with dp.open("a.h5") as stored:
        return stored.load()


@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
@pytest.mark.parametrize("change", CHANGES)
def test_rows_keep_their_names_and_nothing_is_said_to_have_failed(dpchaos, result, change, engine):
    changed = CHANGES[change](result)
    changed.drop_encoding().to_netcdf("b.h5", engine=engine)
    rows = list(csv.DictReader(dpchaos("export", "b.h5").stdout.splitlines()))
    assert len(rows) == changed.flip_time.size
    for row in rows:
        place = {axis: row[axis] if axis == "case" else float(row[axis]) for axis in changed.dims}
        np.testing.assert_equal(float(row["flip_time"]), changed.flip_time.sel(place).item())
    done = dpchaos("info", "b.h5")
    assert "fail" not in (done.stdout + done.stderr).lower()


def test_counts_are_of_the_starts_that_are_left(dpchaos, result):
    kept = result.where(result.start_theta1 > 1.7)
    kept.drop_encoding().to_netcdf("b.h5")
    summary = dpchaos("info", "b.h5").stdout
    assert "holds 18 starts" in summary
    assert f"of {kept.flip_time.count().item()} flip times" in summary


def test_a_picture_follows_the_files_own_order(dpchaos, result):
    result.transpose("start_theta1", ...).sortby("case").drop_encoding().to_netcdf("b.h5")
    for name in "ab":
        dpchaos("image", f"{name}.h5", "--slice", "case=z")
        dpchaos("plot", f"{name}.h5", "--slice", "case=z")
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
    np.testing.assert_array_equal(Image.open("a.figure.png"), Image.open("b.figure.png"))


def test_what_cannot_be_read_is_refused_with_the_cause(dpchaos, result):
    result.mean("case", keep_attrs=True).to_netcdf("mean.h5")
    assert "as after taking a mean" in dpchaos.refusal("info", "mean.h5")
    result.drop_vars("start_theta1").drop_encoding().to_netcdf("bare.h5")
    assert "start_theta1, which has no values" in dpchaos.refusal("export", "bare.h5")
    result.flip_time.drop_encoding().to_netcdf("alone.h5")
    assert "lost the attributes" in dpchaos.refusal("info", "alone.h5")


def test_statistics_of_an_ensemble_are_dropped_with_any_of_its_members(dpchaos):
    dpchaos.run("{ensemble: {count: 6, energy: 40}, duration: 20, measure: divergence}")
    result = dp.open("a.h5")
    assert "horizon_median" in dpchaos("info", "a.h5").stdout
    for changed in (result.isel(member=slice(3)), result.where(result.member > 2)):
        changed.to_netcdf("b.nc")
        summary = dpchaos("info", "b.nc").stdout
        assert "divergence_time" in summary and "horizon" not in summary
