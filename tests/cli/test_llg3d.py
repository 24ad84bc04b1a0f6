"""`fieldkiln llg3d` against results of the Python package llg3d."""

import csv
import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from conftest import ROOT

DATA = ROOT / "tests" / "data"
REFERENCE = json.loads((DATA / "llg3d.json").read_text())
THERMAL_FLAGS = ["--Jx", "18", "--Jy", "8", "--Jz", "8", "--H_ext", "2e6", "--N", "3000", "--start_averaging", "1000"]
SMALL = REFERENCE[-1]["flags"].split()


@pytest.mark.parametrize("case", REFERENCE, ids=range(len(REFERENCE)))
def test_at_0_kelvin_the_result_file_matches_the_numpy_solver(fieldkiln, case):
    fieldkiln("llg3d", *case["flags"].split())
    ours = np.load(fieldkiln.folder / "run.npz")
    assert {key for key in ours if "records" in key or "observables" in key} == case["values"].keys() - {
        "results/metrics/CFL"
    }
    for key, expected in case["values"].items():
        assert ours[key].shape == np.shape(expected)
        np.testing.assert_allclose(ours[key], expected, rtol=0, atol=1e-10, err_msg=key)
    if "results/records/xyz_average" in ours:
        assert list(ours["results/records/xyz_average"][:, 0]) == [
            t for t, _ in case["values"]["results/records/xyz_average"]
        ]
    if "layout" in case:
        assert {key: [ours[key].dtype.kind, list(ours[key].shape)] for key in ours} == case["layout"]


@pytest.mark.parametrize("row", list(csv.DictReader((DATA / "llg3d_thermal.csv").read_text().splitlines())))
def test_above_0_kelvin_the_mean_matches_within_its_error(fieldkiln, row):
    means = []
    for seed in range(12):
        fieldkiln(
            "llg3d",
            *THERMAL_FLAGS,
            "--element",
            row["element"],
            "--geometry",
            row["geometry"],
            "--T",
            row["T"],
            "--seed",
            seed,
        )
        means.append(float(np.load(fieldkiln.folder / "run.npz")["results/observables/m1_mean"]))
    error = np.hypot(float(row["error"]), np.std(means, ddof=1) / np.sqrt(len(means)))
    assert error < 0.003
    assert np.mean(means) == pytest.approx(float(row["m1_mean"]), abs=4 * error)


def test_flags_are_read_as_argparse_does_and_an_earlier_result_is_kept(fieldkiln):
    fieldkiln("llg3d", *SMALL, "--result_file", "größe")
    first = (fieldkiln.folder / "größe.npz").read_bytes()
    fieldkiln(
        "llg3d", *SMALL, "--result=größe.npz", "--H_ext", "-3e4", "--solver", "numpy", "--blocking", "--profiling"
    )
    assert (fieldkiln.folder / "größe.npz.~1~").read_bytes() == first
    ours = np.load(fieldkiln.folder / "größe.npz")
    assert (ours["params/H_ext"], ours["params/result_file"], ours["params/blocking"]) == (-3e4, "größe.npz", True)
    assert ours["results/metrics/profiling_stats/kernel_llg_step/calls"] == 3


@pytest.mark.parametrize(
    "flags", ["--element Gold", "--Jy 1", "--dt 0", "--T -1", "--N 1.5", "--result_file no/such.npz"]
)
def test_a_bad_flag_is_named(fieldkiln, flags):
    assert flags.split()[0] in fieldkiln("llg3d", *flags.split(), status=2)


def test_a_non_finite_value_fails_the_run(fieldkiln):
    assert "step 1, at cell" in fieldkiln("llg3d", *SMALL, "--H_ext", "1e300", status=1)
    assert not (fieldkiln.folder / "run.npz").exists()


@pytest.mark.long
@pytest.mark.skipif(shutil.which("llg3d.info") is None, reason="llg3d is not on the path")
def test_its_post_processing_commands_read_our_files(fieldkiln):
    files = []
    for temperature in (300, 1000, 2000):
        files.append(f"run_{temperature}.npz")
        fieldkiln(
            "llg3d",
            *THERMAL_FLAGS,
            "--H_ext",
            0,
            "--T",
            temperature,
            "--n_profile",
            1000,
            "--profiling",
            "--result_file",
            files[-1],
        )

    def post(*command):
        env = {**os.environ, "MPLBACKEND": "Agg"}
        return subprocess.run(command, cwd=fieldkiln.folder, env=env, check=True, text=True, capture_output=True).stdout

    assert "kernel_llg_step" in post("llg3d.info", files[0], "--verbose")
    assert post("llg3d.extract", files[1], "params/T", "params/element").split() == ["1000.0", "Cobalt"]
    assert "T_Curie" in post("llg3d.m1_vs_T", *files)
    assert "Written" in post("llg3d.m1_vs_time", *files)
    assert "Written" in post("llg3d.x_profiles", files[0])
