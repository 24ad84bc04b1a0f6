"""What module maxwell says of a case without running it."""

import re

import pytest
from conftest import ROOT
from maxwell_support import COLUMN, MESHES, plane_wave, settings

DIPOLE = '[[source]]\nkind = "dipole"\nposition = [0.1, 0.1, 1]\ndirection = [1, 0, 0]\n'
SINE = 'waveform = { kind = "sine", frequency = 1e8 }\n'
SKIN = "[far_field]\ngroups = [11, 12, 14, 15]\nfrequencies = 1e8\n"
PORT = '[[port]]\ngroups = ["inlet"]\nmode = "TEM"\n'
SHEET = '[[boundary]]\ngroups = ["interface"]\nkind = "pec"\n'
GLASS = '[[material]]\n[[material]]\ngroups = ["dielectric"]\neps_r = 4\n'
ON_INTERFACE = "probe.0.position=[0.11, 0.13, 1]"


@pytest.mark.parametrize(
    ("more", "values", "key", "text"),
    [
        ("", ["order=7"], "order", "1 to 6"),
        ("", ["flux=upwnd"], "flux", "did you mean 'upwind'"),
        ("", ["flux=2"], "flux", "from 0 to 1"),
        ("", ["flux=Centred", "time.integrator=heun"], "time.integrator", "only with the upwind flux"),
        ("", ["time.dt=1e-9"], "time.dt", "above the stable step"),
        ("", [f"mesh.file={MESHES / 'cube_surface_only_41_ascii.msh'}"], "mesh.file", "volume"),
        ('[[material]]\ngroups = ["air"]', [], "material", "the volume 'dielectric' has no material"),
        ("[[material]]\ngroups = [1, 2]\n[[material]]\ngroups = 2", [], "material.1.groups", "already has material.0"),
        ('[[material]]\ngroups = ["Air"]', [], "material.0.groups", "did you mean 'air'"),
        ("[[material]]\neps_r = -5", [], "material.0.eps_r", "Drude pole"),
        ('[[material]]\nsigma = "1 - z"', [], "material.0.sigma", "must not be negative"),
        ('[[material]]\nmu_r = "sqrt(1 - z)"', [], "material.0.mu_r", "not finite"),
        ('[[material]]\npoles = [{ kind = "debye", delta_eps = 1 }]', [], "material.0.poles.0.tau", "missing"),
        ('[[boundary]]\ngroups = [15]\nkind = "pec"', [], "boundary.1.groups", "already in boundary.0"),
        ('[[boundary]]\ngroups = [11]\nkind = "pec"\nimpedance = 50', [], "boundary.1.impedance", "does not go with"),
        ('[[boundary]]\ngroups = [11]\nkind = "periodic"', [], "boundary.1.groups", "expected two surfaces"),
        ('[[boundary]]\ngroups = [11, 14]\nkind = "periodic"', [], "boundary.1.groups", "meshed alike"),
        ('[[pml]]\nwhere = "abs(z - 1) < 0.3"', [], "pml.0", "slabs"),
        (DIPOLE + SINE, ["source.0.position=[0, 0, 3]"], "source.0.position", "outside"),
        (DIPOLE + SINE, ["source.0.direction=[0, 0, 0]"], "source.0.direction", "not be zero"),
        (DIPOLE + SINE, ["resonances.band=[1e8, 2e8]"], "resonances.from", "died down"),
        (DIPOLE + SINE, ["source.0.waveform.width=1"], "source.0.waveform.width", "takes frequency, ramp"),
        (DIPOLE + 'waveform = { kind = "pulse", band = [2e8, 1e8] }', [], "source.0.waveform.band", "lower"),
        (DIPOLE + 'waveform = { kind = "table", points = [[1, 0], [0, 1]] }', [], "source.0.waveform.points", "ascend"),
        (plane_wave(), ["source.0.E=[0, 0, 1]"], "source.0", "right angles"),
        (plane_wave(), ["far_field={ groups = 13, frequencies = 1e8 }"], "far_field.groups", "closed"),
        (plane_wave() + PORT + "[s_parameters]\nband = [1e8, 2e8]", [], "source.0.waveform", "no other source"),
        (PORT + "[s_parameters]\nband = [1e8, 2e8]\ndriven = 2", [], "s_parameters.driven", "from 1 to 1"),
        (PORT + '[[pml]]\ngroups = ["air"]', [], "port.0.groups", "absorbing layer"),
        ('[[material]]\npoles = [{ kind = "drude", omega = 1e9 }]\n[[pml]]\ngroups = 2', [], "pml.0", "unstable"),
        (DIPOLE + SINE + SKIN, ["source.0.position=[0.01, 0.01, 1]"], "far_field.groups", "singular"),
        (plane_wave() + SKIN, ["boundary.0.kind=absorbing"], "far_field", "all open faces"),
        (PORT, ["s_parameters.points=3"], "s_parameters.band", "missing"),
        (PORT, ["port.0.mode=TE10"], "port.0.groups", "conducting walls"),
        ("", ["probe.0.position=[110, 130, 500]"], "probe.0.position", "to (0.25, 0.25, 2)"),
        (SHEET, [ON_INTERFACE], "probe.0.position", "inner boundary"),
        (SHEET + DIPOLE + SINE, [], "source.0.position", "inner boundary"),
        (plane_wave("interface"), [ON_INTERFACE], "probe.0.position", "faces of a source"),
        (GLASS + DIPOLE + SINE, ["source.0.direction=[1, 0, 1]"], "source.0.position", "points across it"),
        ("", ["probe.0.name=above"], "probe.1.name", "taken"),
        ("", ["probe.0.name='a,b'"], "probe.0.name", "letters, digits"),
        ("", ["resonances={ probe = 'belov', band = [1, 2] }"], "resonances.probe", "did you mean 'below'"),
        ("", ["fourier={ band = [1, 2], points = 1e9 }"], "fourier.points", "at most"),
        ("", ["output.slice.z=3"], "output.slice.z", "outside the mesh"),
        ('[initial]\nE = ["log(z - 1)", 0, 0]', [], "initial.E", "not finite"),
    ],
    ids=lambda value: value if isinstance(value, str) and re.fullmatch(r"[\w.]+", value) else "",
)
def test_a_bad_case_is_refused_by_key_before_anything_is_written(fieldkiln, more, values, key, text):
    (fieldkiln.folder / "case.toml").write_text(COLUMN + more)
    message = fieldkiln("run", "case.toml", *settings(*values), status=2)
    assert re.search(rf"case\.toml(:\d+| \(--set\))?: {re.escape(key)}: .*{re.escape(text)}", message), message
    assert message.count("case.toml") == 1
    assert not (fieldkiln.folder / "case.out").exists()


def test_a_dipole_may_lie_along_an_interface_and_a_probe_on_it_names_its_side(fieldkiln):
    (fieldkiln.folder / "case.toml").write_text(COLUMN + GLASS + DIPOLE + SINE)
    assert "warning" not in fieldkiln("check", "case.toml")
    assert "reads the normal fields of element" in fieldkiln("check", "case.toml", *settings(ON_INTERFACE))


def test_check_gives_the_sizes_and_the_cell_that_limits_the_step(fieldkiln):
    (fieldkiln.folder / "case.toml").write_text(COLUMN + plane_wave())
    facts = fieldkiln("check", "case.toml")
    assert re.search(r"cells +436\n", facts) and re.search(r"DOFs +26160 ", facts) and "warning" not in facts
    assert "spread" in facts and "on the device" in facts
    stable = float(re.findall(r"stable step +(\S+) s, which element \d+", facts)[0])
    (fieldkiln.folder / "dipole.toml").write_text(COLUMN + DIPOLE + SINE)
    assert "spurious modes" in fieldkiln("check", "dipole.toml", "--set", "flux=0")
    assert "may grow without bound" in fieldkiln("check", "case.toml", "--set", f"time.dt={1.1 * stable}")


def test_a_mesh_without_groups_takes_a_material_and_a_boundary(fieldkiln):
    case = f'module = "maxwell"\nmesh.file = "{MESHES / "cube_nogroups_22_ascii.msh"}"\ntime.steps = 1\n'
    (fieldkiln.folder / "case.toml").write_text(case + '[[material]]\neps_r = 2\n[[boundary]]\nkind = "pmc"')
    assert "the fields stay zero" in fieldkiln("check", "case.toml")


@pytest.mark.parametrize("name", ["cavity", "waveguide", "mie"])
def test_an_example_comes_with_its_mesh(fieldkiln, name):
    (fieldkiln.folder / f"{name}.msh").write_text("mine")
    assert "already here" in fieldkiln("example", name, status=2)
    assert not (fieldkiln.folder / f"{name}.toml").exists()
    (fieldkiln.folder / f"{name}.msh").unlink()
    fieldkiln("example", name)
    for ending in ("toml", "msh", "geo"):
        file = f"{name}.{ending}"
        assert (fieldkiln.folder / file).read_bytes() == (ROOT / "data" / "examples" / file).read_bytes()
    assert "warning" not in fieldkiln("check", f"{name}.toml")


def test_the_page_of_keys_is_current(fieldkiln):
    assert fieldkiln("help", "maxwell", "--markdown") == (ROOT / "docs" / "maxwell-keys.md").read_text()
