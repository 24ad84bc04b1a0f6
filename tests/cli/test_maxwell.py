"""Each feature of module maxwell, from a case file and against theory. All use order 2, and so share their kernels."""

import json
import re

import numpy as np
import pytest
from maxwell_support import (
    C0,
    COLUMN,
    EPS0,
    GAUSSIAN,
    MESHES,
    MU0,
    OPEN_OUTLET,
    Z0,
    complex_column,
    mie,
    plane_wave,
    pulse,
    read_touchstone,
    read_vtu,
    run,
    settings,
)  # fmt: skip

OPEN_ENDS = OPEN_OUTLET + OPEN_OUTLET.replace("outlet", "inlet")
DIELECTRIC = '[[material]]\n[[material]]\ngroups = ["dielectric"]\n'
BOX = """\
module = "maxwell"
order = 2
mesh.box = { cells = [4, 4, 4], size = [1, 1, 1] }
time.end = 60e-9
resonances = {}

[[source]]
kind = "dipole"
position = [0.31, 0.42, 0.23]
direction = [1, 2, 3]
waveform = { kind = "pulse", band = [100e6, 300e6] }

[[probe]]
name = "p"
position = [0.71, 0.27, 0.62]
"""


def assert_waves(fieldkiln, below, above, tolerance=3e-3):
    """Each list holds the amplitude and the optical path of the pulses that pass that probe."""
    table = fieldkiln.table()
    for name, waves in (("below", below), ("above", above)):
        expected = sum(amplitude * pulse(table["t"], path) for amplitude, path in waves)
        assert np.abs(table[name + ".Ex"] - expected).max() < tolerance


@pytest.mark.parametrize(
    ("more", "below", "above"),
    [
        (plane_wave() + OPEN_OUTLET, [(1, 0.5)], [(1, 1.5)]),
        (plane_wave(), [(1, 0.5), (-1, 3.5)], [(1, 1.5), (-1, 2.5)]),
        (plane_wave("interface") + OPEN_ENDS, [], [(1, 0.5)]),
        (plane_wave("interface") + 'total = ["air"]\n' + OPEN_ENDS, [], [(-1, 0.5)]),
        (
            plane_wave() + f'[[boundary]]\ngroups = [12]\nkind = "impedance"\nimpedance = {3 * Z0}',
            [(1, 0.5), (0.5, 3.5)],
            [(1, 1.5), (0.5, 2.5)],
        ),
        (
            OPEN_ENDS + f'[[source]]\nkind = "surface_current"\ngroups = "interface"\nK = ["z/{Z0}", 0, 0]\n'
            f"waveform = {GAUSSIAN}",
            [(-0.5, 0.5)],
            [(-0.5, 0.5)],
        ),
    ],
    ids=["absorbing", "metal", "total field above", "total field below", "impedance", "current"],
)
def test_sources_and_boundaries_give_the_pulses_of_theory(fieldkiln, more, below, above):
    run(fieldkiln, COLUMN + more)
    assert_waves(fieldkiln, below, above)


@pytest.mark.parametrize("materials", [DIELECTRIC + "eps_r = 4", '[[material]]\neps_r = "1 + 3*(z > 1)"'])
def test_a_dielectric_reflects_as_fresnel_says(fieldkiln, materials):
    run(fieldkiln, COLUMN + plane_wave() + OPEN_OUTLET + materials)
    assert_waves(fieldkiln, [(1, 0.5), (-1 / 3, 1.5)], [(2 / 3, 2)], 2e-2)  # the wave is half as long above


@pytest.mark.parametrize("cells", ['groups = ["dielectric"]', 'where = "z > 1"'])
def test_a_layer_reflects_what_it_is_told_to(fieldkiln, cells):
    run(fieldkiln, COLUMN + plane_wave() + f"[[pml]]\n{cells}\nreflection = 0.05\nshift = 0", "time.end=18e-9")
    table = fieldkiln.table()
    assert np.abs(table["below.Ex"] - pulse(table["t"], 0.5) + 0.05 * pulse(table["t"], 3.5)).max() < 3e-3


@pytest.mark.parametrize(
    ("waveform", "shape"),
    [
        (
            'kind = "sine", frequency = 2e8, ramp = 4e-9',
            lambda t: np.sin(0.4 * np.pi * t) * np.sin(np.pi * np.minimum(t / 8, 0.5)) ** 2,
        ),
        (
            'kind = "gaussian", width = 2e-9, frequency = 1e8',
            lambda t: np.exp(-(((t - 8) / 2) ** 2)) * np.sin(0.2 * np.pi * (t - 8)),
        ),
        ('kind = "table", points = [[0, 0], [5e-9, 1], [10e-9, 0]]', lambda t: np.interp(t, [0, 5, 10], [0, 1, 0])),
        ('kind = "expression", value = "(t/1e-8)^3"', lambda t: (t / 10) ** 3),
    ],
    ids=["sine", "gaussian", "table", "expression"],
)
def test_waveforms_have_their_documented_shapes(fieldkiln, waveform, shape):
    run(fieldkiln, COLUMN + plane_wave(waveform=f"{{ {waveform} }}") + OPEN_OUTLET)
    table = fieldkiln.table()
    nanoseconds = 1e9 * np.maximum(table["t"] - 0.5 / C0, 0)
    assert np.abs(table["below.Ex"] - shape(nanoseconds)).max() < 2e-2  # the table has corners


def test_power_and_energy_balance_and_spectra_are_per_unit_waveform(fieldkiln):
    more = '[[power]]\nname = "mid"\ngroups = ["interface"]\ndirection = [0, 0, 1]\n[fourier]\nfrequencies = [1e8, 2e8]'
    summary = run(fieldkiln, COLUMN + plane_wave() + OPEN_OUTLET + more, "output.table_every=1e-10")
    assert summary["warnings"] == []
    table, spectra = fieldkiln.table(), fieldkiln.table(name="spectra.csv")
    energy = EPS0 * 0.25**2 * 0.3 * np.sqrt(np.pi / 2)
    assert table["energy"].max() == pytest.approx(energy, rel=1e-3)
    assert table["mid.power"].sum() * 1e-10 == pytest.approx(energy, rel=1e-3)
    delayed = np.exp(2j * np.pi * spectra["frequency"] * 1.5 / C0)
    assert complex_column(spectra, "above.Ex") == pytest.approx(delayed, abs=2e-3)
    assert Z0 * complex_column(spectra, "above.Hy") == pytest.approx(delayed, abs=2e-3)
    assert spectra["mid.power"] == pytest.approx(0.25**2 / (2 * Z0), rel=2e-3)

    warnings = run(fieldkiln, COLUMN + plane_wave() + more, "time.end=9e-9", "fourier.frequencies=[1e8, 1.5e9]")[
        "warnings"
    ]
    for text in ("too coarse for 1.5e+09 Hz", "have not died down", "almost nothing at 1.5e+09 Hz"):
        assert any(text in warning for warning in warnings)


def test_poles_and_conductivity_set_the_reflection(fieldkiln):
    poles = """sigma = 2e-3
    poles = [{ kind = "drude", omega = 8e8, gamma = 2e9 }, { kind = "debye", delta_eps = 1, tau = 5e-10 },
             { kind = "lorentz", delta_eps = 1, omega = 1.5e9, gamma = 1.5e9 }]
    [fourier]
    band = [1e8, 2e8]
    points = 3
    """
    run(fieldkiln, COLUMN + plane_wave() + DIELECTRIC + poles, "time.end=40e-9")
    spectra = fieldkiln.table(name="spectra.csv")
    w = 2 * np.pi * spectra["frequency"]
    eps = 1 + 2e-3j / (EPS0 * w) - 8e8**2 / (w**2 + 2e9j * w) + 1 / (1 - 5e-10j * w)
    index = np.sqrt(eps + 1.5e9**2 / (1.5e9**2 - w**2 - 1.5e9j * w))
    impedance = -1j * np.tan(index * w / C0) / index  # of a metre of it, with metal behind
    expected = np.exp(0.5j * w / C0) + (impedance - 1) / (impedance + 1) * np.exp(1.5j * w / C0)
    assert complex_column(spectra, "below.Ex") == pytest.approx(expected, abs=3e-3)


@pytest.mark.parametrize(
    "values",
    [[], ["time.integrator=rk4", "flux=0.5"], ["time.integrator=heun"], ["time.integrator=leapfrog", "flux=centred"]],
    ids=lambda values: " ".join(values),
)
def test_a_wave_goes_round_a_periodic_box_in_nanometres(fieldkiln, values):
    sides = "".join(f'[[boundary]]\nkind = "periodic"\ngroups = ["{a}min", "{a}max"]\n' for a in "xyz")
    case = f"""module = "maxwell"
    order = 2
    mesh = {{ unit = "nm", box = {{ cells = [2, 2, 12], size = [10, 10, 60], origin = [0, 0, -30] }} }}
    initial = {{ E = ["sin(2*pi*z/60)", 0, 0], H = [0, "sin(2*pi*z/60)/{Z0}", 0] }}
    time.end = {75e-9 / C0}
    """
    run(fieldkiln, case + sides, *values)
    cells = read_vtu(fieldkiln.folder / "case.out/fields/fields_000000.vtu")
    wave = np.sin(2 * np.pi * (cells["Points"][:, 2] / 60e-9 - 1.25))
    assert np.abs(cells["E"] - np.outer(wave, [1, 0, 0])).max() < 2e-2
    assert np.abs(Z0 * cells["H"] - np.outer(wave, [0, 1, 0])).max() < 2e-2
    assert fieldkiln.table()["energy"] == pytest.approx(EPS0 * 6e-24 / 2, rel=1e-3)


def test_snapshots_have_curved_right_handed_cells(fieldkiln):
    case = f"""module = "maxwell"
    order = 2
    mesh.file = "{MESHES / "sphere_order2_41_ascii.msh"}"
    initial.E = ["y", 1, "-x"]
    time.steps = 0
    """
    run(fieldkiln, case)
    cells = read_vtu(fieldkiln.folder / "case.out/fields/fields_000000.vtu")
    x, y, _ = cells["Points"].T
    assert np.abs(cells["E"] - np.transpose([y, 1 + 0 * x, -x])).max() < 2e-2
    assert (cells["types"] == 71).all() and cells["offsets"][-1] == len(x) == 10 * 503
    nodes = cells["Points"][cells["connectivity"].reshape(-1, 10)]
    assert (np.linalg.det(nodes[:, 1:4] - nodes[:, :1]) > 0).all()
    on_wall = np.isclose(np.linalg.norm(nodes, axis=2), 1)
    assert on_wall[:, 4:].sum() >= 3 * 254  # the middles of the edges of the wall's faces


def test_resonances_do_not_depend_on_the_output(fieldkiln):
    plain = run(fieldkiln, BOX)
    assert plain["throughput"]["unit"] == "DOF-stages/s"
    assert plain["results"]["dofs"] == 6 * 10 * 384
    assert plain["throughput"]["value"] * plain["seconds"]["solve"] == pytest.approx(5 * 23040 * plain["steps"])
    assert fieldkiln.table().dtype.names == ("t", "energy", "p.Ex", "p.Ey", "p.Ez", "p.Hx", "p.Hy", "p.Hz")
    frequencies = np.array([mode["frequency"] for mode in plain["results"]["resonances"]])
    assert np.abs(frequencies[:, None] / (C0 / 2 * np.sqrt([2, 3])) - 1).min(axis=0).max() < 1e-3
    assert np.abs(frequencies[:, None] / (C0 / 2 * np.sqrt([2, 3])) - 1).min(axis=1).max() < 1e-3
    uneven = run(fieldkiln, BOX, "output.table_every=7e-9", "output.fields_every=23.3e-9")
    assert [mode["frequency"] for mode in uneven["results"]["resonances"]] == pytest.approx(frequencies, rel=1e-6)
    assert "too short to resolve" in run(fieldkiln, BOX, "time.end=44e-9")["warnings"][0]
    assert "before the fit starts" in run(fieldkiln, BOX, "time.end=1e-9")["warnings"][0]


PORTS = '[[port]]\ngroups = ["inlet"]\nmode = "tem"\n[[port]]\ngroups = ["outlet"]\nmode = "tem"\n'
SWEEP = "[s_parameters]\nband = [2e7, 2e8]\npoints = 7\n"


def test_two_ports_give_a_touchstone_file(fieldkiln):
    summary = run(fieldkiln, COLUMN + PORTS + SWEEP + DIELECTRIC + "mu_r = 2.25", "time.end=55e-9")
    assert summary["warnings"] == []
    file = fieldkiln.folder / "case.out" / summary["results"]["s_parameters"]["file"]
    frequencies, s = read_touchstone(file)
    metre = np.exp(-2j * np.pi * frequencies / C0)
    second = np.exp(-3j * np.pi * frequencies / C0)
    through = np.sqrt(1 - 0.2**2) * metre * second
    assert np.abs(s - np.transpose([[0.2 * metre**2, through], [through, -0.2 * second**2]], (2, 0, 1))).max() < 3e-3
    assert complex_column(fieldkiln.table(name="s_parameters.csv"), "S21") == pytest.approx(s[:, 1, 0])
    assert "Phases of the S-parameters" in (fieldkiln.folder / "case.out/report.html").read_text()

    run(fieldkiln, COLUMN + PORTS + f"voltage = 3\nwaveform = {GAUSSIAN}")
    assert not file.exists()
    table = fieldkiln.table()
    assert np.abs(table["port1.V"] - 3 * pulse(table["t"], 2)).max() < 1e-2
    assert np.abs(Z0 * table["port1.I"] + 3 * pulse(table["t"], 2)).max() < 1e-2


def test_curved_walls_have_their_impedance(fieldkiln):
    fieldkiln("example", "cavity")
    values = ['boundary=[{ kind = "impedance", impedance = 1 }]', "order=3"]
    lowest = run(fieldkiln, (fieldkiln.folder / "cavity.toml").read_text(), *values)["results"]["resonances"][0]
    # TM010 of a cylinder, to first order in the impedance over Z0.
    assert lowest["decay_rate"] == pytest.approx((1 / 0.1 + 1 / 0.12) / MU0, rel=5e-3)


def test_fields_that_grow_without_a_source_stop_the_run(fieldkiln):
    step = run(fieldkiln, COLUMN + plane_wave(), "time.end=0")["results"]["stable_step"]["dt"]
    values = [f"time.dt={1.15 * step}", "source.0.waveform={ kind = 'table', points = [[0, 1], [1e-10, 0]] }"]
    assert "unstable" in fieldkiln("run", "case.toml", "--force", *settings(*values), status=1)


def test_a_dipole_radiates_as_the_square_of_the_sine(fieldkiln):
    case = BOX.replace("resonances = {}", 'boundary = [{ kind = "absorbing" }]')
    sides = json.dumps([axis + end for axis in "xyz" for end in ("min", "max")])
    values = ["source.0.direction=[0, 0, 2]", "source.0.position=[0.51, 0.52, 0.53]", "source.0.moment=1e-12"]
    values += ["mesh.box={ cells = [5, 5, 5], size = [4, 4, 4], origin = [-1.5, -1.5, -1.5] }", "time.end=70e-9"]
    values += ["source.0.waveform.band=[2e7, 1.8e8]", f"far_field={{ groups = {sides}, frequencies = 1e8 }}"]
    found = run(fieldkiln, case, *values)["results"]["far_field"][0]
    w = 2 * np.pi * 1e8
    # The walls of so small a box send some of the wave back.
    assert found["power"] == pytest.approx(Z0 * w**4 * 1e-24 / (12 * np.pi * C0**2), rel=0.15)
    pattern = fieldkiln.table(name="far_field.csv")
    assert pattern["directivity"] == pytest.approx(1.5 * np.sin(np.radians(pattern["theta"])) ** 2, abs=0.25)


def test_a_decay_rate_that_close_modes_spoil_is_named_until_the_run_is_long_enough(fieldkiln):
    values = ["mesh.box={ cells = [4, 4, 4], size = [1, 1.001, 0.9995] }", "material=[{ sigma = 1e-6 }]"]
    assert any("is uncertain by" in text for text in run(fieldkiln, BOX, *values)["warnings"])
    summary = run(fieldkiln, BOX, *values, "time.end=1e-6")
    assert not summary["warnings"]
    assert all(mode["uncertainty"] < 0.01 * mode["decay_rate"] for mode in summary["results"]["resonances"][:3])


def test_a_small_ball_scatters_as_mie_says_and_its_extinction_is_doubted(fieldkiln):
    fieldkiln("example", "mie")
    sizes = np.array([0.15, 0.5])
    values = ["order=2", "source.0.waveform.band=[1e7, 1e8]", "time.end=2e-7", "output.fields_every=0"]
    values += [f"far_field={{ groups = 'box', frequencies = {(sizes * C0 / np.pi).tolist()} }}"]
    summary = run(fieldkiln, (fieldkiln.folder / "mie.toml").read_text(), *values)
    small, large = summary["results"]["cross_sections"]
    exact = [np.pi / 4 * mie(size, 2)[0] for size in sizes]
    assert [small["scattering"], large["scattering"]] == pytest.approx(exact, rel=0.02)
    assert large["extinction"] == pytest.approx(exact[1], rel=0.02)
    assert any(re.search(r"extinction are uncertain .* at 1.431e\+07 Hz", text) for text in summary["warnings"])


def test_a_surface_in_a_dipole_s_near_field_gives_its_power(fieldkiln):
    fieldkiln("example", "mie")
    case = """
        module = "maxwell"
        order = 2
        precision = "single"
        mesh.file = "mie.msh"
        pml = [{ groups = "layer" }]
        boundary = [{ kind = "absorbing" }]
        far_field = { groups = "box", frequencies = [2.5e7, 5e7, 1e8] }
        time.end = 70e-9

        [[source]]
        kind = "dipole"
        position = [0.3, 0.2, 0.1]
        direction = [0, 0, 1]
        moment = 1e-12
        waveform = { kind = "pulse", band = [2e7, 2e8] }
    """
    found = run(fieldkiln, case)["results"]["far_field"]
    w = 2 * np.pi * np.array([2.5e7, 5e7, 1e8])
    assert [entry["power"] for entry in found] == pytest.approx(Z0 * w**4 * 1e-24 / (12 * np.pi * C0**2), rel=0.01)
    pattern = fieldkiln.table(name="far_field.csv")
    assert pattern["directivity"] == pytest.approx(1.5 * np.sin(np.radians(pattern["theta"])) ** 2, abs=0.02)


@pytest.mark.parametrize(
    "more",
    [
        PORTS + SWEEP,
        plane_wave() + DIELECTRIC + 'poles = [{ kind = "lorentz", delta_eps = 1, omega = 1.5e9, gamma = 1.5e9 }]',
        plane_wave() + "[[pml]]\ngroups = 2\n[resonances]\nband = [1e8, 4e8]\nfrom = 0\n[fourier]\nfrequencies = 1e8\n"
        '[[power]]\nname = "back"\ngroups = "inlet"',
    ],
    ids=["ports", "poles", "layer and monitors"],
)
def test_a_run_goes_on_bit_for_bit_to_a_later_end(fieldkiln, more):
    run(fieldkiln, COLUMN + more, "output.fields_every=6e-9", "time.end=7.7777e-9")
    fieldkiln("run", "case.toml", "--resume", *settings("output.fields_every=6e-9"))
    fieldkiln("run", "case.out/case.toml", "--out", "whole")
    fieldkiln.assert_same_run("case.out", "whole")
    report = (fieldkiln.folder / "whole/report.html").read_text()
    assert "Signal at below" in report and "data:image/bmp" in report
    fieldkiln("report", "whole")
    assert (fieldkiln.folder / "whole/report.html").read_text() == report
