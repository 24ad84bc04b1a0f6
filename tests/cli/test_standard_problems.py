"""The shipped examples against OOMMF and the published values."""

import numpy as np
import pytest
from conftest import ROOT

PRECISIONS = pytest.mark.parametrize("precision", ["double", "single"])


def run_example(fieldkiln, name, *settings, precision="double"):
    fieldkiln("example", name)
    flags = [flag for setting in settings for flag in ("--set", setting)]
    output = fieldkiln("run", f"{name}.toml", "--out", "case.out", "--precision", precision, "--force", *flags)
    (fieldkiln.folder / f"{name}.toml").unlink()
    assert "warning" not in output
    return fieldkiln.summary()["results"]


def deviations(fieldkiln, reference):
    """The times, and at each the largest difference in the mean of m."""
    table = fieldkiln.table()
    expected = np.loadtxt(ROOT / "tests" / "data" / reference, delimiter=",", skiprows=1)[: len(table)]
    np.testing.assert_allclose(table["t"], expected[:, 0], rtol=1e-14)
    return table["t"], np.abs(np.column_stack([table["mx"], table["my"], table["mz"]]) - expected[:, 1:]).max(axis=1)


def first_zero(table):
    i = np.argmax(table["mx"] < 0)
    return np.interp(0, table["mx"][[i, i - 1]], table["t"][[i, i - 1]])


@PRECISIONS
def test_standard_problem_4_field_1(fieldkiln, precision):
    state = run_example(fieldkiln, "standard_problem_4", precision=precision)["minimized"]
    assert state["m"] == pytest.approx([0.966958, 0.125297, 0], abs=5e-5)
    assert state["E_total"] == pytest.approx(6.297713e-19, rel=1e-5, abs=0)
    assert state["stopped_by"] == {"double": "max_torque", "single": "rounding_floor"}[precision]

    table = fieldkiln.table()
    assert table.dtype.names == ("t", "mx", "my", "mz", "E_total", "E_exchange", "E_zeeman", "E_demag")
    assert len(table) == 1001
    assert deviations(fieldkiln, "sp4_field1.csv")[1].max() < {"double": 1e-5, "single": 2e-3}[precision]
    assert first_zero(table) == pytest.approx(138.61e-12, abs=0.01e-12)
    assert np.all(np.diff(table["E_total"]) < 0)
    assert len(list((fieldkiln.folder / "case.out" / "fields").glob("*.ovf"))) == 21


@PRECISIONS
def test_standard_problem_4_field_2(fieldkiln, precision):
    run_example(fieldkiln, "standard_problem_4", "field.B=[-35.5e-3, -6.3e-3, 0]", precision=precision)
    t, error = deviations(fieldkiln, "sp4_field2.csv")
    assert error[t <= 0.3e-9].max() < 1e-3
    assert error.max() < {"double": 1e-3, "single": 2e-2}[precision]
    assert first_zero(fieldkiln.table()) == pytest.approx(137.06e-12, abs=0.01e-12)


@PRECISIONS
def test_standard_problem_5(fieldkiln, precision):
    results = run_example(fieldkiln, "standard_problem_5", "time.end=1e-9", precision=precision)
    assert results["minimized"]["E_total"] == pytest.approx(3.71641865e-18, rel=1e-6, abs=0)
    assert results["final"]["m"] == pytest.approx([-0.23474, -0.09447, 0.02288], abs=3e-4)
    # OOMMF doubles the current's torque in the cells of a face, which shows most at 30 and 40 ps; see docs/llg.md.
    t, error = deviations(fieldkiln, "sp5_xi0.05.csv")
    assert error[t > 45e-12].max() < 3e-4
    assert error.max() < 3.4e-4


def test_standard_problem_3_has_its_crossing_near_8_47_exchange_lengths(fieldkiln):
    def energy(edge, vortex):
        state = run_example(fieldkiln, "standard_problem_3", f"constants.edge={edge}", f"constants.vortex={vortex}")
        km = 2e-7 * np.pi * 8e5**2
        return state["minimized"]["E_total"] / (km * (edge * np.sqrt(1.3e-11 / km)) ** 3)

    edges = [8.4, 8.5]
    flower, vortex = (np.array([energy(edge, kind) for edge in edges]) for kind in (0, 1))
    assert np.interp(0, flower - vortex, edges) == pytest.approx(8.47, abs=0.02)  # Rave, Fabian and Hubert, 1998
    assert np.interp(8.47, edges, flower) == pytest.approx(0.3027, abs=2e-4)


def test_the_hysteresis_example_gives_a_symmetric_loop(fieldkiln):
    loop = run_example(fieldkiln, "hysteresis", "hysteresis.steps=[30, 30]", "hysteresis.fields_every=30")["hysteresis"]
    table = fieldkiln.table()
    assert len(table) == loop["points"] == 61
    assert np.all(table["max_torque"] <= 0.01)
    np.testing.assert_allclose(table["mx"][:31], -table["mx"][30:], atol=1e-5)
    assert loop["coercive_B"][0] == pytest.approx(-loop["coercive_B"][1], rel=1e-4) and loop["coercive_B"][0] < -0.02
    assert loop["remanence"] == pytest.approx(np.cos(np.pi / 18) * np.array([1, -1]), abs=0.002)
    files = fieldkiln.files()
    assert b'timestep="60" file="fields_000002.vti"' in files["fields/fields.pvd"]
    assert b"Hysteresis loop" in files["report.html"]


@PRECISIONS
def test_a_pinned_skyrmion_in_a_disc(fieldkiln, precision):
    """The values are from an independent NumPy model."""
    fieldkiln("run", ROOT / "tests" / "data" / "pinned_skyrmion.toml", "--out", "case.out", "--precision", precision)
    state = fieldkiln.summary()["results"]["minimized"]
    assert state["m"][2] == pytest.approx(0.93220, abs=1e-5)
    assert state["E_total"] == pytest.approx(6.652e-19, abs=1e-22)
    assert state["topological_charge"] == pytest.approx(-0.940, abs=1e-3)


@pytest.mark.long
def test_the_skyrmion_example_moves_and_keeps_its_charge(fieldkiln):
    run_example(fieldkiln, "skyrmion", 'output.profiles=["x"]')
    assert np.all(np.abs(fieldkiln.table()["topological_charge"] + 1) < 0.03)
    before, after = np.split(fieldkiln.table(name="profile_x.csv"), 2)
    assert after["x"][after["mz"].argmin()] - before["x"][before["mz"].argmin()] > 20e-9
