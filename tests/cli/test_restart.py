"""Checkpoints, signals and failures."""

import re
import resource
import shutil
import signal
import time

import numpy as np
import pytest
from conftest import ROOT

SPARSE = ["--set", "output.fields_every=4e-12", "--set", "output.checkpoint_every=0.05"]


def start_endless_run(fieldkiln):
    process = fieldkiln.start("run", "case.toml", *SPARSE, "--set", "time.end=1e-6", "--set", "time.dt=1e-15")
    while not (fieldkiln.folder / "case.out" / "checkpoint.h5").exists():
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    return process


@pytest.mark.parametrize("end", [0, 3e-13, 5.55555e-13, 1e-12])
def test_a_later_end_gives_the_bits_of_an_unbroken_run(fieldkiln, end):
    step = ["--set", "time.dt=7e-16"]
    fieldkiln("run", "case.toml", *step, "--set", f"time.end={end}")
    fieldkiln("run", "case.toml", "--resume")
    fieldkiln("run", "case.toml", *step, "--out", "unbroken")
    fieldkiln.assert_same_run("case.out", "unbroken")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_a_run_that_resumes_bit_for_bit(fieldkiln, number):
    process = start_endless_run(fieldkiln)
    assert "another run" in fieldkiln("run", "case.toml", "--force", status=2)
    process.send_signal(number)
    process.communicate()
    if number != signal.SIGKILL:
        assert process.returncode == 128 + number
        assert fieldkiln.summary()["status"] == "interrupted"

    refusal = fieldkiln("run", "case.toml", *SPARSE, "--resume", "--set", "time.steps=0", status=2)
    steps = int(re.search(r"after (\d+) steps", refusal)[1])
    later = [*SPARSE, "--set", f"time.steps={steps + 5000}", "--set", "time.dt=1e-15"]
    fieldkiln("run", "case.toml", *later, "--resume")
    fieldkiln("run", "case.toml", *later, "--out", "unbroken")
    fieldkiln.assert_same_run("case.out", "unbroken")


def test_resuming_without_a_checkpoint_starts_from_zero(fieldkiln):
    fieldkiln("run", "case.toml", "--resume", "--out", "fresh")
    shutil.copytree(fieldkiln.folder / "fresh", fieldkiln.folder / "case.out")
    (fieldkiln.folder / "case.out" / "checkpoint.h5").unlink()
    assert "thermal.seed" in fieldkiln("run", "case.toml", "--resume", "--set", "thermal.seed=2", status=2)
    assert "--force" in fieldkiln("run", "case.toml", "--resume", "--set", "time.end=1e-13", status=2)
    fieldkiln("run", "case.toml", "--resume")
    fieldkiln.assert_same_run("case.out", "fresh")


def test_changed_physics_or_a_damaged_checkpoint_is_refused_and_nothing_is_lost(fieldkiln):
    fieldkiln("run", "case.toml")
    before = fieldkiln.files()
    assert "material.0.alpha" in fieldkiln("run", "case.toml", "--resume", "--set", "material.0.alpha=0.4", status=2)
    assert "precision" in fieldkiln("run", "case.toml", "--resume", "--precision", "single", status=2)
    assert fieldkiln.files() == before
    (fieldkiln.folder / "case.out" / "checkpoint.h5").write_bytes(before["checkpoint.h5"][:-100])
    assert "damaged" in fieldkiln("run", "case.toml", "--resume", status=2)
    assert fieldkiln.files()["table.csv"] == before["table.csv"]


def test_a_non_finite_value_stops_the_run_and_keeps_the_rows_and_the_checkpoint(fieldkiln):
    case = ["case.toml", "--set", 'field.H=[0,0,"sqrt(1-t/6.505e-13)"]', "--set", "time.dt=1e-15"]
    fieldkiln("run", *case, "--set", "time.end=2e-13")
    checkpoint = fieldkiln.files()["checkpoint.h5"]
    assert re.search(r"step 651, at cell \(\d, \d, \d\).*applied field", fieldkiln("run", *case, "--resume", status=1))
    assert fieldkiln.summary()["status"] == "failed"
    assert fieldkiln.files()["checkpoint.h5"] == checkpoint
    assert b"step 651" in fieldkiln.files()["report.html"]
    assert list(fieldkiln.table()["t"]) == [k * 1e-13 for k in range(7)]
    profile = fieldkiln.table(name="profile_x.csv")
    assert len(profile) == 3 * 8 and np.isfinite(profile["T900.mx"]).all()


def test_a_failed_write_keeps_the_earlier_checkpoint(fieldkiln):
    fieldkiln("run", "case.toml", "--set", "time.end=5e-13")
    checkpoint = fieldkiln.files()["checkpoint.h5"]

    # The driver's own cache is written at start-up, so the limit must come later.
    process = fieldkiln.start("run", "case.toml", "--resume", "--set", "time.end=1e-6")
    while not (fieldkiln.folder / "case.out" / "fields" / "fields_000003.vti").exists():
        assert process.poll() is None
        time.sleep(0.001)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (len(checkpoint), len(checkpoint)))
    assert "cannot write" in process.communicate()[1]
    assert process.returncode == 1
    assert fieldkiln.files()["checkpoint.h5"] == checkpoint
    fieldkiln("run", "case.toml", "--resume")
    assert len(fieldkiln.table()) == 11


def test_a_run_stored_in_format_1_goes_on(fieldkiln):
    shutil.copytree(ROOT / "tests" / "data" / "format_1", fieldkiln.folder / "stored")
    case = ["stored/case.toml", "--set", "time.end=4e-13"]
    fieldkiln("run", *case, "--out", "unbroken")
    fieldkiln("run", *case, "--out", "stored", "--resume")
    # The stored steps are from another device, whose noise differs in the last digits.
    for name in fieldkiln.table("unbroken").dtype.names[:4]:
        np.testing.assert_allclose(fieldkiln.table("stored")[name], fieldkiln.table("unbroken")[name], atol=1e-5)
    averages = [fieldkiln.summary(out)["results"]["thermal"][1]["abs_m"] for out in ("stored", "unbroken")]
    assert averages[0] == pytest.approx(averages[1], abs=1e-5)


def test_a_maxwell_run_stored_in_format_1_goes_on(fieldkiln):
    shutil.copytree(ROOT / "tests" / "data" / "format_1_maxwell", fieldkiln.folder / "stored")
    case = ["stored/case.toml", "--set", "time.end=4e-8"]
    fieldkiln("run", *case, "--out", "unbroken")
    fieldkiln("run", *case, "--out", "stored", "--resume")
    for file in ("table.csv", "spectra.csv"):
        stored, unbroken = (fieldkiln.table(out, file) for out in ("stored", "unbroken"))
        for name in unbroken.dtype.names:
            np.testing.assert_allclose(stored[name], unbroken[name], atol=1e-3 * np.abs(unbroken[name]).max())
