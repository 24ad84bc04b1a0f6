"""Resonances at order 4, and the shipped examples, against theory."""

import numpy as np
import pytest
from conftest import ROOT
from maxwell_support import C0, EPS0, MESHES, mie, read_touchstone, settings, slab

pytestmark = pytest.mark.long

CUBE = C0 / 2 * np.sqrt([2, 3, 5])
SPHERE = [130.911744e6, 184.662441e6, 214.396075e6]


def resonances(fieldkiln, *values):
    fieldkiln("run", ROOT / "tests" / "data" / "cavity.toml", *settings(*values))
    return fieldkiln.summary("cavity.out")["results"]["resonances"]


def assert_frequencies(found, expected, tolerance):
    """Each is found, and nothing else. The mesh may split a degenerate mode."""
    errors = np.abs(np.array([mode["frequency"] for mode in found])[:, None] / expected - 1)
    assert errors.min(axis=0).max() < tolerance
    assert errors.min(axis=1).max() < tolerance


def band(low, high):
    return [f"source.0.waveform.band=[{low}, {high}]", f"resonances.band=[{low}, {high}]"]


def other_mesh(name):
    return [f"mesh.file={MESHES / name}", "boundary.0.groups=['wall']"]


@pytest.mark.parametrize("precision", ["single", "double"])
def test_the_cube_has_three_resonances(fieldkiln, precision):
    found = resonances(fieldkiln, f"precision={precision}")
    assert [mode["frequency"] for mode in found] == pytest.approx(CUBE, rel=1e-5)
    assert fieldkiln.summary("cavity.out")["warnings"] == []


@pytest.mark.parametrize("precision", ["single", "double"])
def test_conductivity_damps_each_mode_alike(fieldkiln, precision):
    found = resonances(fieldkiln, "material.0.sigma=1e-3", f"precision={precision}")
    rate = 1e-3 / (2 * EPS0)
    assert [mode["decay_rate"] for mode in found] == pytest.approx([rate] * 3, rel=1e-3)
    assert_frequencies(found, np.sqrt(CUBE**2 - (rate / (2 * np.pi)) ** 2), 1e-5)


def test_a_plasma_raises_the_resonances(fieldkiln):
    found = resonances(fieldkiln, "material.0.poles=[{ kind = 'drude', omega = '2*pi*150e6' }]", *band(170e6, 350e6))
    assert_frequencies(found, np.hypot(CUBE[:2], 150e6), 1e-5)


@pytest.mark.parametrize(("low", "high", "expected"), [(100e6, 140e6, 132.651739e6), (465e6, 490e6, 479.417642e6)])
def test_a_lorentz_pole_splits_the_lowest_resonance(fieldkiln, low, high, expected):
    pole = "material.0.poles=[{ kind = 'lorentz', omega = '2*pi*300e6', delta_eps = 1.25 }]"
    values = [f"source.0.waveform.band=[{low - 30e6}, {high + 30e6}]", f"resonances.band=[{low}, {high}]"]
    assert_frequencies(resonances(fieldkiln, pole, *values, "time.end=250e-9"), [expected], 1e-5)


@pytest.mark.parametrize(("mesh", "tolerance"), [("sphere_order2_41_ascii.msh", 3e-4), ("sphere_41_ascii.msh", 2.5e-2)])
def test_a_sphere_has_its_resonances(fieldkiln, mesh, tolerance):
    values = ["probe.0.position=[-0.41, 0.27, 0.32]", "time.end=200e-9", *band(100e6, 225e6)]
    assert_frequencies(resonances(fieldkiln, *other_mesh(mesh), *values), SPHERE, tolerance)


def test_a_closed_waveguide_has_its_resonances(fieldkiln):
    values = ["source.0.position=[0.009, 0.004, 0.013]", "probe.0.position=[0.014, 0.006, 0.079]", "time.end=5e-9"]
    values += ["source.0.waveform.band=[5e9, 10e9]", "resonances.band=[6e9, 8.5e9]"]
    found = resonances(fieldkiln, *other_mesh("waveguide_41_binary.msh"), *values)
    assert_frequencies(found, [6.726290e9, 7.209968e9, 7.950980e9], 1e-5)


def run_example(fieldkiln, name):
    fieldkiln("example", name)
    fieldkiln("run", f"{name}.toml")
    summary = fieldkiln.summary(f"{name}.out")
    assert summary["warnings"] == []
    return summary["results"]


def test_the_cavity_example_has_the_modes_of_a_cylinder(fieldkiln):
    # Zeros of Bessel functions (TM) or of their slopes (TE), and half waves along the axis.
    modes = np.array([(2.404826, 0), (1.841184, 1), (2.404826, 1), (3.831706, 0), (3.054237, 1)])
    expected = C0 / (2 * np.pi) * np.hypot(modes[:, 0] / 0.1, np.pi * modes[:, 1] / 0.12)
    assert_frequencies(run_example(fieldkiln, "cavity")["resonances"], expected, 3e-4)


def test_the_waveguide_example_matches_a_slab(fieldkiln):
    run_example(fieldkiln, "waveguide")
    frequencies, s = read_touchstone(fieldkiln.folder / "waveguide.out/s_parameters.s2p")
    air, inside = (np.sqrt(eps * (2 * np.pi * frequencies / C0) ** 2 - (np.pi / 0.02286) ** 2) for eps in (1, 2.56))
    r, t = np.conj(np.array(slab(air, inside, 0.01)) * np.exp(0.05j * air))
    assert np.abs(s - np.transpose([[r, t], [t, r]], (2, 0, 1))).max() < 3e-3


def test_the_mie_example_follows_the_series(fieldkiln):
    assert [mie(x, 2)[0] for x in (1, 2)] == pytest.approx([0.796830, 4.770440], rel=1e-6)
    area = np.pi * 0.5**2
    sections = run_example(fieldkiln, "mie")["cross_sections"]
    patterns = fieldkiln.table("mie.out", "far_field.csv").reshape(len(sections), 2, -1)
    for found, pattern in zip(sections, patterns, strict=True):
        total, *planes = mie(np.pi * found["frequency"] / C0, 2, pattern["theta"][0])
        assert found["scattering"] == pytest.approx(area * total, rel=1e-2)
        assert found["extinction"] == pytest.approx(area * total, rel=1e-2)
        assert found["back"] == pytest.approx(pattern["radar_cross_section"][0, -1])
        assert np.abs(pattern["radar_cross_section"] / area - planes).max() < 2e-2 * np.max(planes)
