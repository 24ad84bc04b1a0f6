"""Runs the built program, named by FIELDKILN, in a scratch folder."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FIELDKILN", str(ROOT / "build" / "fieldkiln"))

# Most tests share this grid and these terms, and so one kernel build.
CASE = """\
module = "llg"
demag = false

[grid]
cells = [8, 6, 4]
cell_size = [1e-9, 1e-9, 2e-9]
periodic = ["y"]

[[material]]
preset = "cobalt"

[initial]
m = ["cos(x/4e-9)", "sin(x/4e-9)", "y/1e-8 - z/1e-8"]

[field]
B = [0, 0, "0.5*sin(t/1e-13)"]

[thermal]
temperature = [300, 900]

[time]
end = 1e-12

[output]
table_every = 1e-13
fields_every = 4e-13
profiles = ["x"]
profiles_every = 3e-13
"""


class Fieldkiln:
    def __init__(self, folder):
        self.folder = folder
        (folder / "case.toml").write_text(CASE)

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder, text=True, **options)

    def __call__(self, *arguments, status=0, **options):
        """Returns everything that the program printed."""
        process = self.start(*arguments, stderr=subprocess.STDOUT, **options)
        output = process.communicate(timeout=1200)[0]
        assert process.returncode == status, output
        return output

    def summary(self, out="case.out"):
        return json.loads((self.folder / out / "summary.json").read_text())

    def table(self, out="case.out", name="table.csv"):
        return np.genfromtxt(self.folder / out / name, delimiter=",", names=True, deletechars="", ndmin=1)

    def files(self, out="case.out"):
        folder = self.folder / out
        return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    def assert_same_run(self, first, second):
        data_files = (".csv", ".vti", ".vtu", ".pvd", ".ovf", ".s2p")

        def data(out):
            return {name: text for name, text in self.files(out).items() if name.endswith(data_files)}

        assert data(first) == data(second)
        assert self.summary(first)["results"] == self.summary(second)["results"]


@pytest.fixture
def fieldkiln(tmp_path):
    return Fieldkiln(tmp_path)


def pytest_configure(config):
    config.addinivalue_line("markers", "long: a validation that takes minutes")
