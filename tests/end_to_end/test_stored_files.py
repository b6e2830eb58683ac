"""Files that releases wrote. They are never made again."""

import hashlib
import os

import h5py
import numpy as np
import pytest
from matplotlib.text import Text

import dpchaos as dp

STORED = ["format-1", "format-1-map", "format-1-cloud", "format-1-shell", "format-2"]
STORED += [f"format-2-{each}" for each in ("driven", "table", "long-table", "family")]
STUDIES = ["format-2-fit", "format-2-indices", "format-2-comparison"]


def test_format_1_is_read_by_every_reader(dpchaos, root):
    stored = root / "tests/data/format-1.h5"
    assert "can be believed" in dpchaos("info", stored).stdout
    assert len(dpchaos("export", stored).stdout.splitlines()) == 9
    assert dp.open(stored).flip_time.dims == ("case", "start_theta1")


@pytest.mark.parametrize("name", STORED)
def test_stored_shards_merge_into_the_stored_result(dpchaos, root, bits, name):
    stored = root / f"tests/data/{name}.h5"
    dpchaos("merge", *stored.parent.glob(f"{name}.*-of-*.h5"), "-o", "merged.h5")
    expected, found = bits(stored), bits("merged.h5")
    if name == "format-1-cloud":
        # Its samples are the same, but release 1 labelled one of them 0.30000000000000004.
        del expected["time"]
    assert [each for each in expected if found[each] != expected[each]] == []
    with h5py.File(stored) as old, h5py.File("merged.h5") as merged:
        assert list(merged) == list(old), "a merge makes up variables that the shards lack"


@pytest.mark.parametrize("name", STORED)
def test_a_stored_config_gives_its_values_again_in_this_versions_bits(dpchaos, root, bits, name):
    """After a change that is meant to move last bits, run this once with RENEW_BITS=1."""
    stored = root / f"tests/data/{name}.h5"
    assert "last digits of this run may differ" in dpchaos("run", stored, "-o", "a.h5").stderr
    assert "last digits" not in dpchaos("check", "a.h5").stderr
    old = dp.open(stored)
    is_checked = "verify" in old.attrs["config"]
    # Without a check, some of its values were wrong, and only a run without one gives those again.
    dpchaos("run", stored, "-o", "b.h5", *([] if is_checked else ["--set", "verify=false"]))
    again = dp.open("b.h5")
    for each, data in old.items():
        # The runs are short, so chaos leaves nine digits. But today's check refines other starts.
        allowed = 1e-9 if not is_checked else 1e-2 if each == "divergence_rate" else 1e-5
        if is_checked and each.startswith(("section_", "linear_")):
            allowed = 2e-4  # It did not check these, so they have the error of its RK4.
        if not is_checked and each in ("divergence_rate", "lyapunov", "lyapunov_stderr"):
            allowed = 1e-7  # Twins that are 1e-8 apart have eight digits less.
        if each == "megno":  # Above this, chaos has used up all digits, and it is only typical.
            allowed = np.where(data > 40, 0.1, allowed)
            assert np.isclose(again[each], data, allowed, allowed, equal_nan=True).all()
        elif not (is_checked and each.endswith(("_error", "_refined", "_trusted"))):
            np.testing.assert_allclose(again[each], data, rtol=allowed, atol=allowed, err_msg=each)
    digest = hashlib.sha256(repr(sorted(bits("a.h5").items())).encode()).hexdigest()
    record = root / f"tests/data/bits/{name}.sha256"
    if os.environ.get("RENEW_BITS"):
        record.write_text(digest + "\n")
    assert digest == record.read_text().strip()


@pytest.mark.parametrize("name", STORED + STUDIES)
def test_a_stored_file_opens_whole_in_every_reader(dpchaos, root, name):
    stored = root / f"tests/data/{name}.h5"
    result = dp.open(stored)
    with h5py.File(stored) as file:
        assert set(result.variables) == set(file) - {"table"}
        for each, data in result.items():
            np.testing.assert_array_equal(data, file[each])
    assert result.attrs.get("summary", "Starts") in dpchaos("info", stored).stdout
    assert next(iter(result)) in dpchaos("export", stored).stdout
    assert dp.plot(result).axes


@pytest.mark.parametrize("name", ["format-1", "format-2-warned"])
def test_a_stored_config_runs_again_from_its_text(dpchaos, root, name):
    stored = root / f"tests/data/{name}.h5"
    dpchaos.run(dpchaos("info", "--config", stored).stdout)
    dpchaos("run", stored, "-o", "b.h5")
    for made in ("a.h5", "b.h5"):
        np.testing.assert_allclose(dp.open(made).flip_time, dp.open(stored).flip_time, rtol=1e-6)


def test_figures_and_images_of_format_1_know_what_its_variables_are(dpchaos, root):
    stored = root / "tests/data/format-1.h5"
    assert "origin" not in dp.open(stored).flip_time.attrs
    figure = dp.plot(dp.open(stored), "flip_time", mark_untrusted=True)
    assert "untrusted" in [text.get_text() for text in figure.findobj(Text)]
    assert (
        "grey is untrusted"
        in dpchaos(
            "image", stored, "--variable", "flip_time", "--mark-untrusted", "-o", "a.png"
        ).stdout
    )
