"""Starts from a CSV file."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from test_resuming import MPIRUN, wait_for_tiles

import dpchaos as dp

CONFIG = "starts: s.csv\nduration: 0.1\nmeasure: flip\n"
ROWS = [[120.5, -10, 0.5], [90, 1e-3, 1.25]]


def starts_of(text):
    Path("s.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return dp.run(CONFIG)


@pytest.mark.parametrize(
    "text",
    [
        "theta1 (deg),omega2,m2\n120.5,-10,0.5\n90,0.001,1.25\n",
        "\ufefftheta1 (deg);omega2;m2\r\n120,5;-10;0,5\r\n90;1,00E-03;1,25\r\n;;\r\n",
        "Theta1 [°]\tOMEGA2 (rad/s)\tM2 (g)\n120,5\t-10\t500\n\n90\t0,001\t1250",
        '"theta1 (deg)","omega2","m2"\r"120,5","-10","0,5"\r"90","0,001","1,25"\r',
        "Releases of theta1, 3 May,,\n,,\n"
        "theta1_deg, omega2, m2,\n 120.5, \u221210, .5,\n90, +1e-3, 1.25,\n",
        "sep=;\nθ₁/°;ω₂;m₂\n120.5;-10;0.5\n90;0.001;1.25\n",
        ",theta1,omega2,m2\n0,120.5 deg,-10,0.5\n1,90°,0.001,1.25\n",
        "# theta1 (deg) omega2 m2\n1.205e+02 -1.0e+01 5.0e-01\n9.0e+01   1.0e-03 1.25e+00\n",
        "theta1,omega2,m2\n120.5 deg,-10,500 g\n90 deg,0.001,1.25 kg\n",
        "deg,,g\ntheta1,omega2,m2\n120.5,-10,500\n90,0.001,1250\n",
        "theta1,omega2,m2\ndeg,-,kg\n120.5,-10,0.5\n# a comment\n90,0.001,1.25\n",
    ],
)
def test_every_usual_form_gives_the_same_starts(dpchaos, text):
    result = starts_of(text)
    found = np.transpose(
        [np.degrees(result.initial_theta1), result.initial_omega2, result.drawn_m2]
    )
    np.testing.assert_allclose(found, ROWS, rtol=1e-15)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("theta1,m2\n1,1\n\n2,-1\n", r'row 4, column 2 \("m2"\) must be above 0'),
        ("theta1,m2\n1,\n", "row 2, column 2 .* is empty"),
        ("theta1,theta2\n1,5,2,5\n", "has 2 cells, and the rows have 4.*semicolons"),
        ("theta1,theta2\n" + "1,2\n" * 600 + "1,2,5\n", "row 602 has 3 cells"),
        ("theta1 theta2\n1 2 deg\n", "row 2 has 3 cells"),
        ("theta1,mass2\n1,1\n1,2\n1,3\n", 'column 2 \\("mass2"\\) has numbers.*"note"'),
        ("angle1,theta2\n1,2\n2,2\n", 'column 1 \\("angle1"\\) has numbers'),
        ("?1 (deg),m2\n120,2\n", "column 1 .* has numbers"),
        ("theta1,energy\n1,20\n", "column 2 .* has numbers"),
        ("theta1,\n1,20\n", "names|has 1 cell"),
        (",theta2\n0.5,2\n0.7,2\n", "column 1 .* has numbers"),
        ('theta1,m2,note\n1,2,x\n2,1,"\n3,1,"\n', "row 3 has a quote that takes in the next row"),
        ("l1 (m),0.25\n,\ntheta1,theta2\n1,2\n", "row 1 has values"),
        ("0.5,0.6\ntheta1,theta2\n1,2\n", "row 1 has values"),
        ("Angle (deg),\ntheta1,theta2\n1,2\n", "stands under"),
        ("theta1,unit\n5,deg\n", "holds units"),
        ("theta1,shape\n1,rod\n", "set pendulum.shape"),
        ("theta1 in Grad;theta2 in Grad\n5;3\n", 'the units "Grad"'),
        ("theta1,phase\n1,2\n", "nothing drives"),
        ("who,theta1\nA,1\nB,2\nMean,1.5\n", 'row 4 is labelled "Mean".*"# "'),
        ("Versuch,theta1\n1,1\n2,2\nSchnitt,1.5\n", "row 4 is labelled"),
        ("theta1\n120\n", r'name the column "theta1 \(deg\)"'),
        ("theta1\n5\n10 deg\n", "row 2, column 1 .* has no units"),
        ("theta1 (deg),theta2\n5,5\n", "column 2 .* has no units"),
        ("theta1;omega1\n1;1.234\n", "may be thousands"),
        ("theta1,theta2\n1,2\ntheta2,theta1\n1,2\n", "row 3 has other names"),
        ("theta1,l1\nrad,ell\n1,2\n", 'the units "ell"'),
        ("theta1,thetta2\n1,2\n", "did you mean theta2"),
        ("theta1,l1 (ell)\n1,2\n", "not known for it; write m, cm"),
        ("theta1,Theta1\n1,2\n", "second column of theta1"),
        ("theta1\tomega1\n1\t1,234\n", "may be thousands"),
        ("theta1;omega1\n1,5;1.234\n", "one decimal mark"),
        ("theta1,omega1\n1,2026-01-05\n", "plain number"),
        ("theta1,omega1\n1,#N/A\n", "row 2, column 2"),
        ('theta1,omega1\n1,"2\n', "never closed"),
        ("theta1;theta2\n1,2\n", "same separator"),
        ("theta1 theta2\n0 1 2\n", "give every column a name"),
        ("theta1 (°)\n1\n".encode("latin-1"), "save it as CSV UTF-8"),
        ("l1 (mm)\n5 cm\n", "row 2, column 1"),
        ("1,2,0,0\n", "no line names the columns"),
        ("theta1,theta2\n", "no rows"),
        ("theta1\n1\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_place(dpchaos, text, message):
    with pytest.raises(dp.InputError, match=message):
        starts_of(text)


@pytest.mark.parametrize(
    "text",
    [
        'trial,theta1,note\nA,1,"fell, twice"\nB,2\n',
        "Versuch;theta1\n1;1\n2;2\n# Mean;1,5\n",
        "Run No.,theta1,note mass2\n7,1,0.5\n9,2,0.7\n",
        "theta1,who\n1,Jürgen\n2,Zoë\n".encode("latin-1"),
    ],
)
def test_labels_counters_and_notes_are_left_out(dpchaos, text):
    with pytest.warns(UserWarning, match="are not used"):
        assert starts_of(text).initial_theta1.values.tolist() == [1, 2]


def test_an_export_of_any_measure_can_be_run_as_a_table(dpchaos, root):
    for name in ("format-1", "format-1-shell", "format-2-table", "format-2-driven", "format-2"):
        dpchaos("export", root / f"tests/data/{name}.h5", "-o", "s.csv")
        Path("a.yaml").write_text(CONFIG + "drive: {frequency: 4, shake_y: 0.1}")
        dpchaos("check", "a.yaml")
    dpchaos.run("start: {theta1: 3, omega1: 9}\nduration: 2\nmeasure: trajectory")
    dpchaos("export", "a.h5", "-o", "s.csv")
    with pytest.warns(UserWarning, match="not used"):
        assert dp.run(CONFIG).initial_theta1[-1] == dp.open("a.h5").theta1[-1] > 7


def test_uncertainties_are_not_taken_for_keys(dpchaos):
    with pytest.warns(UserWarning, match='"m2_err" and "l1_sd"'):
        assert starts_of("m2,m2_err,l1_sd\n2,0.1,0.1\n").drawn_m2 == 2


def test_an_export_of_a_formula_sweep_can_be_run_as_a_table(dpchaos):
    sweep = "sweep: {a: [2, 2.5, 3], m2: [0.5, 1.5]}\npendulum: {m1: 2 - m2}\n"
    cases = "cases: {same: {theta2: a}, other: {theta2: -a / 2}}\nstart: {theta1: a}\n"
    dpchaos.run(sweep + cases + "duration: 5\nmeasure: flip")
    dpchaos("export", "a.h5", "-o", "s.csv")
    with pytest.warns(UserWarning, match="not used"):
        again = dp.run(CONFIG.replace("0.1", "5"))
    np.testing.assert_array_equal(again.flip_time, dp.open("a.h5").flip_time.values.ravel())


def test_the_file_lies_beside_the_config_and_the_result_repeats_it_alone(dpchaos, bits):
    Path("in").mkdir()
    Path("in/s.csv").write_text("theta1,l2\n2,0.5\n3,0.25\n")
    Path("in/a.yaml").write_text(CONFIG + "pendulum: {l1: 1 - l2}\nsweep: {g: [1, 9]}")
    dpchaos("run", "in/a.yaml")
    Path("in/s.csv").unlink()
    dpchaos("run", "a.h5", "-o", "b.h5")
    assert bits("a.h5") == bits("b.h5")
    assert dp.open("b.h5").drawn_l1.values.tolist() == [[0.5, 0.75]] * 2
    assert "a.h5" in dpchaos.refusal("run", "a.h5", "--force")


def test_a_million_rows_resume_shard_and_run_under_mpi(dpchaos, bits):
    rows = np.random.default_rng(1).integers(1000, 3000, (1_000_000, 2))
    Path("s.csv").write_text("theta1,m2\n" + "".join(f"{a}e-3,{b}e-3\n" for a, b in rows.tolist()))
    config = CONFIG + "start: {theta2: 2.9, omega2: 5}"  # Every row flips soon, at its own time.
    dpchaos.run(config, "-o", "whole.h5")
    np.testing.assert_array_equal(dp.open("whole.h5").drawn_m2, rows[:, 1] / 1000)
    process = dpchaos.start("run", "a.yaml", "--threads", 1)
    wait_for_tiles(process)
    process.kill()
    process.communicate()
    assert "Resum" in dpchaos("run", "a.yaml").stderr
    for shard in ("0/2", "1/2"):
        dpchaos("run", "a.yaml", "--shard", shard)
    subprocess.run([*MPIRUN, "2", dpchaos.path, "run", "a.yaml", "-o", "mpi.h5"], check=True)
    Path("s.csv").unlink()
    dpchaos("merge", "a.0-of-2.h5", "a.1-of-2.h5", "-o", "merged.h5")
    dpchaos("run", "merged.h5", "-o", "again.h5")
    expected = bits("whole.h5")
    assert [
        name for name in ("a", "mpi", "merged", "again") if bits(f"{name}.h5") != expected
    ] == []
