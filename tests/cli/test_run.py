"""What a run writes, and what it refuses."""

import json
import os
import pty
import re
import struct
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from conftest import CASE, ROOT


def read_snapshot(path):
    """The arrays of a .vti file as [z, y, x, component], read by the rules of VTK's appended format."""
    head, data = path.read_bytes().split(b'<AppendedData encoding="raw">\n_')
    root = ET.fromstring(head + b"</VTKFile>")
    nx, ny, nz = map(int, root.find("ImageData").get("WholeExtent").split()[1::2])
    arrays = {}
    for array in root.iter("DataArray"):
        offset = int(array.get("offset"))
        (size,) = struct.unpack_from("<Q", data, offset)
        values = np.frombuffer(data[offset + 8 : offset + 8 + size], array.get("type").lower())
        arrays[array.get("Name")] = values.reshape(nz, ny, nx, 3)
    return arrays


def test_tables_snapshots_and_summary_tell_one_story(fieldkiln):
    fieldkiln("run", "case.toml")
    summary, table, fields = fieldkiln.summary(), fieldkiln.table(), fieldkiln.folder / "case.out" / "fields"
    assert (summary["status"], summary["precision"]) == ("completed", "double")
    assert {"setup", "build", "solve"} <= summary["seconds"].keys()
    assert summary["throughput"]["unit"] == "node-steps/s"
    assert [record["temperature"] for record in summary["results"]["thermal"]] == [300, 900]
    assert list(table["t"]) == [k * 1e-13 for k in range(11)]

    series = list(ET.parse(fields / "fields.pvd").iter("DataSet"))
    assert [float(entry.get("timestep")) for entry in series] == [0, 4e-13, 8e-13]
    z, y, x = np.meshgrid(2 * np.arange(4) + 1, np.arange(6) + 0.5, np.arange(8) + 0.5, indexing="ij")
    start = np.stack([np.cos(x / 4), np.sin(x / 4), (y - z) / 10], axis=-1)
    start /= np.linalg.norm(start, axis=-1, keepdims=True)
    np.testing.assert_allclose(read_snapshot(fields / series[0].get("file"))["T900.m"], start, atol=1e-15)
    np.testing.assert_allclose(
        fieldkiln.table(name="profile_x.csv")["T300.my"][:8], start[..., 1].mean((0, 1)), atol=1e-15
    )

    mz = read_snapshot(fields / series[2].get("file"))["T900.m"][..., 2]
    assert table["T900.mz"][8] == pytest.approx(mz.mean(), abs=1e-15)
    assert table["T900.E_zeeman"][8] == pytest.approx(-1.4e6 * 2e-27 * 0.5 * np.sin(8) * mz.sum(), rel=1e-12, abs=0)


def test_the_stored_case_repeats_the_run_and_another_seed_does_not(fieldkiln):
    fieldkiln("run", "case.toml", "--out", "first")
    fieldkiln("run", "first/case.toml", "--out", "again")
    fieldkiln.assert_same_run("first", "again")
    fieldkiln("run", "case.toml", "--set", "thermal.seed=1")
    assert fieldkiln.table()["T300.mx"][1] != fieldkiln.table("first")["T300.mx"][1]


def test_check_predicts_the_run_and_writes_nothing(fieldkiln):
    facts = fieldkiln("check", "case.toml", "--set", "output.profiles=[]")
    assert os.listdir(fieldkiln.folder) == ["case.toml"]
    assert fieldkiln("run", "case.toml", "--set", "output.profiles=[]", "--quiet").count("\n") == 1  # a warning
    assert re.search(rf"steps +{fieldkiln.summary()['steps']}\n", facts)


def test_the_profile_covers_every_kernel_and_reaches_the_report(fieldkiln):
    assert "llg_step" in fieldkiln("run", "case.toml", "--profile")
    files = fieldkiln.files()
    kernels = {kernel["name"]: kernel for kernel in json.loads(files["profile.json"])["kernels"]}
    assert kernels.keys() == {"llg_step", "llg_profile", "sum_partials"}
    step = kernels["llg_step"]
    assert step["calls"] == fieldkiln.summary()["steps"] + 1  # rows ride on the steps, but for the last
    assert step["bytes"] == step["calls"] * 2 * 192 * 48
    assert len(json.loads(files["trace.json"])["traceEvents"]) == sum(kernel["calls"] for kernel in kernels.values())

    (fieldkiln.folder / "case.out" / "report.html").unlink()
    fieldkiln("report", "case.out")
    page = fieldkiln.files()["report.html"]
    assert page == files["report.html"]
    assert b"llg_step" in page and b"Magnetisation against temperature" in page and b"http" not in page


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("material.0.alpah=1", "did you mean 'alpha'"),
        ("module=lgl", "did you mean 'llg'"),
        ("time.dt=1e-12", "unstable"),
        ("time.end=1", "steps"),
        ("grid.cells=[4000,4000,4000]", "memory"),
        ("grid.cells=[1e15,1e15,1e15]", "too large"),
        ('initial.m=["x>5e-9",0,0]', "cell (0, 0, 0)"),
        ("material.0.alpha=t", "cannot depend on t"),
        ("thermal.temperature=[1,1]", "twice"),
        ("thermal.replicas=1e9", "at most"),
        ("material.0.alpha=0", "damping"),
        ("material.0.cubic={K=1,axes=[[1,0,0],[1,1,0]]}", "right angles"),
        ("precision=half", "single"),
    ],
)
def test_bad_input_exits_with_2_before_anything_is_written(fieldkiln, setting, message):
    assert message in fieldkiln("run", "case.toml", "--set", setting, status=2)
    assert os.listdir(fieldkiln.folder) == ["case.toml"]


def test_mistakes_on_the_command_line_are_named(fieldkiln, tmp_path):
    assert "did you mean 'run'" in fieldkiln("rnu", status=2)
    assert "did you mean '--resume'" in fieldkiln("run", "case.toml", "--resmue", status=2)
    assert "CASE is missing" in fieldkiln("run", status=2)
    assert "No such file" in fieldkiln("run", "absent.toml", status=2)
    assert "gpu:99" in fieldkiln("run", "case.toml", "--device", "gpu:99", status=2)
    no_driver = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    assert "pocl-opencl-icd" in fieldkiln("devices", status=2, env=no_driver)
    assert "auto selects" in fieldkiln("devices")


def test_only_force_replaces_a_run_and_never_other_files(fieldkiln):
    fieldkiln("run", "case.toml")
    before = fieldkiln.files()
    assert "--force" in fieldkiln("run", "case.toml", status=2)
    fieldkiln("run", "case.toml", "--force", "--set", "time.end=-1", status=2)
    assert fieldkiln.files() == before

    (fieldkiln.folder / "case.out" / "fields" / "notes.txt").write_text("mine")
    fieldkiln("run", "case.toml", "--force", "--set", "output.fields_every=0")
    assert [name for name in fieldkiln.files() if name.startswith("fields")] == ["fields/notes.txt"]
    assert "case.toml" in fieldkiln("run", "case.toml", "--force", "--out", ".", status=2)
    assert (fieldkiln.folder / "case.toml").read_text() == CASE


def test_progress_is_one_line_on_a_terminal_and_plain_lines_elsewhere(fieldkiln):
    endless = ["run", "case.toml", "--force", "--set", "time.end=1e-3", "--set", "output.fields_every=0"]
    for terminal in (False, True):
        reader, writer = pty.openpty() if terminal else os.pipe()
        process = fieldkiln.start(*endless, stderr=writer)
        text = b""
        while text.count(b" left") < 2:
            text += os.read(reader, 1000)
        process.kill()
        process.communicate()
        assert b"node-steps/s" in text
        assert (b"\r\x1b[K" in text, b"\n" in text) == (terminal, not terminal)


def test_examples_are_listed_copied_and_valid(fieldkiln):
    names = [line.split()[0] for line in fieldkiln("example").splitlines()]
    assert names == sorted(path.stem for path in (ROOT / "data" / "examples").glob("*.toml"))
    for name in names:
        fieldkiln("example", name)
        assert "warning" not in fieldkiln("check", f"{name}.toml")
    assert "already" in fieldkiln("example", names[0], status=2)


def test_a_driven_spin_opens_to_the_resonant_cone(fieldkiln):
    fieldkiln("run", ROOT / "data" / "examples" / "resonance.toml")
    mx, my, _ = fieldkiln.summary("resonance.out")["results"]["final"]["m"]
    alpha, gamma_h, t = 0.02, 2.211e5 * 1e5, 10e-9
    assert np.hypot(mx, my) == pytest.approx(200 / (alpha * 1e5) * (1 - np.exp(-alpha * gamma_h * t)), rel=0.01)


@pytest.mark.parametrize(("periodic", "position", "walls"), [("[]", 3e-9, 1), ('["x"]', 1e-9, 2), ('["x"]', 7e-9, 2)])
def test_walls_start_where_asked_and_join_round_a_periodic_axis(fieldkiln, periodic, position, walls):
    settings = ["time.steps=0", f"grid.periodic={periodic}", f"initial.domain_wall={{position={position},width=4e-10}}"]
    fieldkiln("run", "case.toml", *(word for setting in settings for word in ("--set", setting)))
    profile = fieldkiln.table(name="profile_x.csv")
    offset = profile["x"] - position
    if walls == 2:
        offset = np.arcsin(np.sin(offset * 2 * np.pi / 8e-9)) * 8e-9 / (2 * np.pi)
    np.testing.assert_allclose(profile["T300.mx"], np.tanh(offset / 4e-10), atol=2e-3)  # the other wall's tail


def test_the_reference_page_is_the_schema(fieldkiln):
    assert fieldkiln("help", "llg", "--markdown") == (ROOT / "docs" / "llg-keys.md").read_text()
    assert "in A/m; default [0, 0, 0]" in fieldkiln("help", "llg")


@pytest.mark.long
def test_cobalt_has_its_curie_point(fieldkiln):
    fieldkiln("run", ROOT / "data" / "examples" / "curie.toml")
    results = fieldkiln.summary("curie.out")["results"]
    assert results["curie_temperature"] == pytest.approx(1600, abs=50)
    reference = np.genfromtxt(ROOT / "tests" / "data" / "heisenberg_mc.csv", delimiter=",", names=True)
    reference = reference[reference["L"] == 16]
    exchange = 2 * 30e-12 * 0.25e-9 / 1.380649e-23
    for record in results["thermal"][1:6]:
        expected = np.polyval(
            np.polyfit(reference["kT_over_J"][:4], reference["abs_m"][:4], 3), record["temperature"] / exchange
        )
        assert record["abs_m"] == pytest.approx(expected, abs=0.006 + 4 * record["abs_m_error"])


@pytest.mark.long
def test_a_driven_wall_moves_at_the_speed_of_theory(fieldkiln):
    fieldkiln("run", ROOT / "data" / "examples" / "domain_wall.toml")
    mx = fieldkiln.table("domain_wall.out")["mx"]
    speed = 0.5 * 2.21105e5 * 1e5 * np.sqrt(30e-12 / 520e3) / 1.25
    assert (mx[0] - mx[-1]) * 100e-9 / 200e-12 == pytest.approx(speed, rel=0.005)


@pytest.mark.long
def test_every_benchmark_checks_its_answer(fieldkiln):
    fieldkiln("bench", "llg", "--json", "bench.json")
    records = json.loads((fieldkiln.folder / "bench.json").read_text())["benchmarks"]
    assert records and all(abs(record["check_error"]) < 0.01 for record in records if "skipped" not in record)


def run_lone_spin(fieldkiln, *settings):
    example = ROOT / "data" / "examples" / "resonance.toml"
    output = fieldkiln(
        "run", example, "--out", "case.out", *(word for setting in settings for word in ("--set", setting))
    )
    return output, fieldkiln.summary()["results"]


@pytest.mark.parametrize(
    ("pulse", "area"),
    [
        ("1e4*(10e-12 < t < 12.2e-12)", 1e4 * 2.2e-12),
        ("1e6*exp(-((t - 20e-12)/0.5e-12)^2)", 1e6 * 0.5e-12 * np.sqrt(np.pi)),
        ("1e4*min(t/30e-12, 1)", 1e4 * 85e-12),
        ("1e2*sin(2*pi*1105e9*t)", 1e2 / (np.pi * 1105e9)),
    ],
)
@pytest.mark.parametrize("integrator", ["heun", "dormand_prince"])
def test_the_default_step_follows_any_pulse(fieldkiln, pulse, area, integrator):
    settings = ["initial.m=[1,0,0]", "material.0.alpha=0", "time.end=100e-12", f'field.H=[0,0,"{pulse}"]']
    mx, my, _ = run_lone_spin(fieldkiln, *settings, f"time.integrator={integrator}")[1]["final"]["m"]
    assert np.arctan2(my, mx) == pytest.approx(2.211e5 * area, rel=0.005)  # an edge is placed to 5 fs


def test_a_faint_temperature_leaves_the_dynamics_as_accurate(fieldkiln):
    settings = ["initial.m=[1,0,0]", "material.0.alpha=0.1", "time.end=100e-12", "field.H=[0,0,1e5]"]
    results = run_lone_spin(fieldkiln, *settings, "thermal.temperature=1e-12")[1]
    np.testing.assert_allclose(results["final"]["m"], [-0.5660437638, 0.7957153562, 0.2154797657], atol=2e-4)


def test_a_lone_spin_counts_its_independent_samples(fieldkiln):
    settings = ["material.0.alpha=1", "field.H=[0,0,0]", "time.end=2e-7", "thermal={temperature=300,replicas=8}"]
    output, results = run_lone_spin(fieldkiln, *settings)
    diffusion = 2.211e5 / 2 * 1.380649e-23 * 300 / (4e-7 * np.pi * 8e5 * 125e-27)
    assert results["thermal"][0]["independent_samples"] == pytest.approx(8 * 1e-7 * diffusion, rel=0.3)
    assert "warning" not in output and "abs_m" in output


def test_check_warns_of_settings_that_would_spoil_a_result(fieldkiln):
    assert "no averages" in fieldkiln("check", "case.toml", "--set", "thermal.average_from=20")
    cold = ["--set", "thermal.temperature=0", "--set", "material.0.alpha=0.001"]
    assert "double precision" in fieldkiln("check", "case.toml", *cold, "--precision", "single")
    assert "less accurate" in fieldkiln("check", "case.toml", "--set", "time.dt=1e-14")


@pytest.mark.parametrize(("preset", "cubic"), [("iron", 48e3), ("nickel", -5.7e3)])
def test_anisotropies_from_a_case_give_their_energies(fieldkiln, preset, cubic):
    settings = [
        f"material.0.preset={preset}",
        "material.0.uniaxial={K=3e5,axis=[3,0,4]}",
        "material.0.cubic={K2=2e4,axes=[[4,3,0],[-3,4,0]]}",
        "initial.m=[1,2,2]",
        "time.steps=0",
    ]
    fieldkiln("run", "case.toml", *(word for setting in settings for word in ("--set", setting)))
    m, volume, table = np.array([1, 2, 2]) / 3, 192 * 2e-27, fieldkiln.table()
    a, b, c = (np.array([[0.8, 0.6, 0], [-0.6, 0.8, 0], [0, 0, 1]]) @ m) ** 2
    np.testing.assert_allclose(table["T300.E_uniaxial"], volume * 3e5 * (1 - (m @ [0.6, 0, 0.8]) ** 2), rtol=1e-12)
    np.testing.assert_allclose(
        table["T300.E_cubic"], volume * (cubic * (a * b + b * c + c * a) + 2e4 * a * b * c), rtol=1e-12
    )
