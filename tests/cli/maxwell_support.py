"""Theory and small cases for the tests of module maxwell."""

import re

import numpy as np
from conftest import ROOT

C0 = 299792458
MU0 = 1.25663706212e-6
EPS0 = 1 / (MU0 * C0**2)
Z0 = MU0 * C0
MESHES = ROOT / "tests" / "data" / "mesh"

# PEC on the x sides and PMC on the y sides let a plane wave run along z. The two volumes meet at z = 1.
COLUMN = f"""\
module = "maxwell"
order = 2

[mesh]
file = "{MESHES / "two_material_41_ascii.msh"}"

[[boundary]]
groups = ["y_sides"]
kind = "pmc"

[[probe]]
name = "below"
position = [0.11, 0.13, 0.5]

[[probe]]
name = "above"
position = [0.11, 0.13, 1.5]

[time]
end = 15e-9
"""
OPEN_OUTLET = '[[boundary]]\ngroups = ["outlet"]\nkind = "absorbing"\n'
GAUSSIAN = f'{{ kind = "gaussian", width = {0.3 / C0}, delay = {1 / C0} }}'


def plane_wave(group="inlet", waveform=GAUSSIAN):
    keys = f'groups = ["{group}"]\ndirection = [0, 0, 1]\nE = [1, 0, 0]\nwaveform = {waveform}\n'
    return '[[source]]\nkind = "plane_wave"\n' + keys


def pulse(t, path):
    """GAUSSIAN, after it has come so many metres."""
    return np.exp(-(((C0 * t - 1 - path) / 0.3) ** 2))


def settings(*values):
    return [word for value in values for word in ("--set", value)]


def run(fieldkiln, text, *values):
    """Returns the summary."""
    (fieldkiln.folder / "case.toml").write_text(text)
    fieldkiln("run", "case.toml", "--force", *settings(*values))
    return fieldkiln.summary()


def complex_column(table, name):
    return table[name + ".re"] + 1j * table[name + ".im"]


def read_touchstone(file):
    """The frequencies and matrices of two ports."""
    rows = np.loadtxt(file, comments=["!", "#"])
    return rows[:, 0], (rows[:, 1::2] + 1j * rows[:, 2::2]).reshape(-1, 2, 2).transpose(0, 2, 1)


def read_vtu(file):
    content = file.read_bytes()
    head, data = content.split(b'<AppendedData encoding="raw">\n_', 1)
    arrays = {}
    pattern = r'type="(\w+)" Name="(\w+)" NumberOfComponents="(\d)" format="appended" offset="(\d+)"'
    for kind, name, components, offset in re.findall(pattern, head.decode()):
        start = int(offset) + 8
        size = int.from_bytes(data[start - 8 : start], "little")
        arrays[name] = np.frombuffer(data[start : start + size], kind.lower()).reshape(-1, int(components))
    return arrays


def slab(outside, inside, thickness):
    """Reflection and transmission at the faces of a layer, from the two wavenumbers; the time factor is exp(-iwt)."""
    r = (outside - inside) / (outside + inside)
    phase = np.exp(1j * inside * thickness)
    return r * (1 - phase**2) / (1 - (r * phase) ** 2), (1 - r**2) * phase / (1 - (r * phase) ** 2)


def mie(x, index, theta=()):
    """Scattering and radar cross-sections over pi a^2: the total, then along theta in the planes of E and of H."""
    n = np.arange(1, 13)

    def riccati(z):
        """z j_n(z) and z h_n(z) from n = 0 on, by upward recurrence."""
        xi = [np.exp(1j * z), -1j * np.exp(1j * z)]
        for k in range(len(n)):
            xi.append((2 * k + 1) / z * xi[-1] - xi[-2])
        return np.real(xi[1:]), np.array(xi[1:])

    (psi, xi), inner = riccati(x), riccati(index * x)[0]
    slope = inner[:-1] / inner[1:] - n / (index * x)
    a, b = ((d * psi[1:] - psi[:-1]) / (d * xi[1:] - xi[:-1]) for d in (slope / index + n / x, slope * index + n / x))
    cosine = np.cos(np.radians(theta))
    legendre = [np.polynomial.Legendre.basis(k) for k in n]
    pi = np.array([p.deriv()(cosine) for p in legendre])
    tau = cosine * pi - (1 - cosine**2) * np.array([p.deriv(2)(cosine) for p in legendre])
    weight = (2 * n + 1) / (n * (n + 1))
    planes = [4 / x**2 * abs(weight * a @ u + weight * b @ v) ** 2 for u, v in ((tau, pi), (pi, tau))]
    return 2 / x**2 * np.sum((2 * n + 1) * (abs(a) ** 2 + abs(b) ** 2)), *planes
