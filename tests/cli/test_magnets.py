"""General magnets through the program: input files, restarts and refusals."""

import shutil
import signal

import numpy as np
import pytest
from conftest import ROOT

OVF = ROOT / "tests" / "data" / "ovf"

# The grid is that of the files in tests/data/ovf, so that most tests share one kernel build.
MAGNET = """\
module = "llg"

[grid]
cells = [5, 3, 2]
cell_size = [2e-9, 3e-9, 5e-9]

[[material]]
Ms = 8e5
A = 1.3e-11
alpha = 0.1

[initial]
file = "start.ovf"

[field]
B = [0, "0.2*sin(t/5e-12)", 0.1]
"""
TIME = "[time]\nend = 2e-11\n[output]\ntable_every = 3e-12\nfields_every = 7e-12\ntopological_charge = true\n"
LOOP = "[minimize]\n[hysteresis]\nB = [[0.5, 0.1, 0], [-0.5, -0.1, 0]]\nsteps = 150\nfields_every = 40\n"


@pytest.fixture
def magnet(fieldkiln):
    def write(rest=TIME):
        (fieldkiln.folder / "case.toml").write_text(MAGNET + rest)

    shutil.copy(OVF / "v2_binary8.omf", fieldkiln.folder / "start.ovf")
    write()
    return write


def read_ovf(path):
    head, data = path.read_bytes().split(b"# Begin: Data Binary 8\n")
    values = np.frombuffer(data[: data.rindex(b"\n# End: Data")], "<f8")
    assert head.startswith(b"# OOMMF OVF 2.0") and values[0] == 123456789012345.0
    return values[1:].reshape(-1, 3)


def stored_field():
    k, j, i = np.indices((2, 3, 5)).reshape(3, -1)
    m = np.column_stack([1 + i, -1 - j, 0.5 + k])
    m /= np.linalg.norm(m, axis=1, keepdims=True)
    m[-1] = 0
    return m


@pytest.mark.parametrize("name", sorted(path.name for path in OVF.glob("*.omf")))
def test_every_form_of_ovf_starts_a_run_and_comes_out_again(fieldkiln, magnet, name):
    output = fieldkiln("run", "case.toml", "--set", f"initial.file={OVF / name}", "--set", "time.end=0")
    assert "1 cell(s) of the magnet are zero in initial.file" in output
    found = read_ovf(fieldkiln.folder / "case.out" / "fields" / "fields_000000.ovf")
    np.testing.assert_allclose(found, stored_field(), atol=1e-7 if "binary4" in name else 1e-15)
    assert fieldkiln.table()["mx"][0] == pytest.approx(stored_field()[:, 0].sum() / 29, abs=1e-7)


def test_a_file_of_the_same_size_is_resampled_and_a_map_sets_a_parameter(fieldkiln, magnet):
    finer = ["grid.cells=[10, 3, 2]", "grid.cell_size=[1e-9, 3e-9, 5e-9]", "demag=false", "time.end=0"]
    mapped = ['constants.v={file="start.ovf"}', 'material.0.Ms="abs(v[0])"']
    fieldkiln("run", "case.toml", *[flag for setting in finer + mapped for flag in ("--set", setting)])
    m = stored_field()
    found = read_ovf(fieldkiln.folder / "case.out" / "fields" / "fields_000000.ovf")
    np.testing.assert_allclose(found, np.repeat(m, 2, axis=0), atol=1e-15)
    assert fieldkiln.table()["my"][0] == pytest.approx(np.average(m[:, 1], weights=m[:, 0]), rel=1e-13)


def test_the_stored_case_runs_without_its_input_and_a_changed_input_blocks_resuming(fieldkiln, magnet):
    fieldkiln("run", "case.toml")
    shutil.copy(OVF / "v1_binary4.omf", fieldkiln.folder / "start.ovf")
    assert "initial.file: is" in fieldkiln("run", "case.toml", "--resume", status=2)
    (fieldkiln.folder / "start.ovf").unlink()
    fieldkiln("run", "case.out/case.toml", "--out", "again")
    fieldkiln.assert_same_run("case.out", "again")


@pytest.mark.parametrize("integrator", ["dormand_prince", "rk4"])
def test_a_run_resumed_with_later_ends_is_the_unbroken_run(fieldkiln, magnet, integrator):
    magnet("[minimize]\n" + TIME)
    fixed = ["--set", f"time.integrator={integrator}"]
    fixed += ["--set", "time.max_dt=1e-12" if integrator == "dormand_prince" else "time.dt=5e-14"]
    fieldkiln("run", "case.toml", "--out", "whole", *fixed)
    for end in [0, 1e-15, 3e-12, 0.77e-11, 1.4e-11, 2e-11]:
        fieldkiln("run", "case.toml", "--resume", "--set", f"time.end={end}", *fixed)
        assert fieldkiln.summary()["time"] == pytest.approx(end, rel=1e-14, abs=0)
    fieldkiln.assert_same_run("whole", "case.out")


def test_a_minimised_state_goes_on_in_time(fieldkiln, magnet):
    magnet("[minimize]\n[time]\nend = 1e-11\n")
    fieldkiln("run", "case.toml", "--out", "whole")
    magnet("[minimize]\n")
    fieldkiln("run", "case.toml")
    fieldkiln("run", "case.toml", "--resume", "--set", "time.end=1e-11")
    fieldkiln.assert_same_run("whole", "case.out")


def test_a_loop_that_is_interrupted_again_and_again_is_the_unbroken_loop(fieldkiln, magnet):
    magnet(LOOP)
    fieldkiln("run", "case.toml", "--out", "whole")
    for _ in range(12):
        process = fieldkiln.start("run", "case.toml", "--resume")
        process.stdout.readline()  # it holds back signals before it prints
        process.send_signal(signal.SIGINT)
        process.communicate()
        assert process.returncode == 130
    fieldkiln("run", "case.toml", "--resume")
    fieldkiln.assert_same_run("whole", "case.out")


@pytest.mark.parametrize(
    "settings",
    [
        ["initial={}", "material.0.uniaxial={K=1e6, axis=[0, 0, 1]}"],
        ["initial.m=[1, 0, 0]", "minimize.B=[-1, 0, 0]"],
        ["initial.m=[1, 1, 1]", "minimize.B=[-1, -1, -1]", "demag=false", "precision=single"],
    ],
)
def test_a_symmetric_start_does_not_end_on_a_maximum_or_a_saddle(fieldkiln, magnet, settings):
    magnet("[minimize]\nB = [0, 0, 0]\n")
    fieldkiln("run", "case.toml", *[flag for setting in settings for flag in ("--set", setting)])
    assert fieldkiln.summary()["results"]["minimized"]["m"][0] < 1e-4


def test_a_barely_unstable_symmetric_state_is_kept_with_a_warning(fieldkiln, magnet):
    magnet("[minimize]\nB = [0, 0, 0]\n")
    cube = ["--set", "initial.m=[1, 0, 0]", "--set", "grid.cell_size=[2e-9, 3.42e-9, 5e-9]"]  # y is a little longer
    assert "held up by its symmetry" in fieldkiln("run", "case.toml", *cube)
    assert fieldkiln.summary()["results"]["minimized"]["m"][0] > 0.99
    fieldkiln("run", "case.toml", "--force", *cube, "--set", "minimize.nudge=true")
    assert fieldkiln.summary()["results"]["minimized"]["m"][0] < 0.9


def test_a_number_beyond_single_precision_in_a_moving_field_is_refused(fieldkiln, magnet):
    spot = ["--set", 'field.B=[0, 0, "exp(-(x - 100*t)^8/(5e-9)^8)"]']
    fieldkiln("check", "case.toml", *spot)
    assert "field.B: joins space and time" in fieldkiln("check", "case.toml", *spot, "--precision", "single", status=2)


def test_a_minimiser_that_runs_out_of_iterations_fails_the_run_and_can_go_on(fieldkiln, magnet):
    magnet("[minimize]\n")
    fieldkiln("run", "case.toml", "--out", "whole")
    output = fieldkiln("run", "case.toml", "--set", "minimize.max_iterations=20", status=1)
    assert "[minimize]: the minimiser reached max_iterations after 20" in output
    assert fieldkiln.summary()["status"] == "failed"
    fieldkiln("run", "case.toml", "--resume")
    fieldkiln.assert_same_run("whole", "case.out")


def test_a_minimiser_that_overflows_leaves_no_checkpoint_of_that(fieldkiln, magnet):
    magnet("[minimize]\nB = [1e200, 0, 0]\n")
    assert "[minimize]: the minimiser met a field that is not finite" in fieldkiln("run", "case.toml", status=1)
    fieldkiln("run", "case.toml", "--force", "--set", "output.checkpoint_every=1e-9", status=1)
    assert "checkpoint" in fieldkiln("run", "case.toml", "--resume", status=2)


def test_an_empty_cell_of_a_file_does_not_stop_it_from_filling_a_finer_grid(fieldkiln, magnet):
    finer = ["--set", "grid.cells=[10, 3, 2]", "--set", "grid.cell_size=[1e-9, 3e-9, 5e-9]"]
    assert "magnetic" not in fieldkiln("check", "case.toml", *finer)


def test_the_report_shows_a_layer_that_holds_magnet(fieldkiln, magnet):
    fieldkiln("run", "case.toml", "--set", "material.0.where=z < 5e-9")
    assert "m in the plane z = 2.5 nm" in fieldkiln.files()["report.html"].decode()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        (f"initial.file={OVF / 'v2_scalar_binary8.oef'}", "initial.file: holds a scalar"),
        ("initial.file=absent.ovf", "absent.ovf"),
        ("grid.cells=[5, 4, 2]", "their numbers of cells or their whole sizes must agree"),
        ("material.0.where=x > 1", "no cell is magnetic"),
        ("material.0.where=sqrt(x - 4e-9)", "material.0.where: is not a number, at x = 1e-09"),
        ("material.0.A=1.2e-11 - x*2e-3", "material.0.A: must not be negative, at x = 7e-09"),
        ("material.0.Ms=8e5*cos(t)", "material.0.Ms"),
        ('material.0.uniaxial={K=1, axis=["x > 4e-9", 0, 0]}', "uniaxial.axis: a direction cannot be zero, at x"),
        ('field.B=["1/(x - 3e-9 < 1e-12)", 0, 0]', "field.B: is not finite, at x = 5e-09"),
        ("slonczewski={J=1e11, p=[0, 0, 0], P=0.5}", "slonczewski.p: a direction cannot be zero"),
        ('thermal={temperature=300, scale="1 - t/1e-11"}', "thermal.scale: is negative at t = 1"),
        ("time.dt=1e-12", "is unstable"),
        ('time={end=1e-11, integrator="rk4", tolerance=1e-3}', "time.tolerance: is for adaptive steps"),
        ("hysteresis={B=[[1, 0, 0], [0, 0, 0]], steps=2}", "either [hysteresis] or [time]"),
    ],
)
def test_bad_input_is_refused_with_its_cause(fieldkiln, magnet, setting, message):
    assert message in fieldkiln("run", "case.toml", "--set", setting, status=2)
    assert not (fieldkiln.folder / "case.out").exists()


def test_noise_needs_heun_and_a_case_needs_something_to_do(fieldkiln, magnet):
    hot = ["--set", "thermal.temperature=300"]
    assert "heun" in fieldkiln("check", "case.toml", *hot)
    assert "above 0 K" in fieldkiln("check", "case.toml", *hot, "--set", "time.integrator=rk4", status=2)
    magnet("")
    assert "needs [time], [minimize] or [hysteresis]" in fieldkiln("check", "case.toml", status=2)
