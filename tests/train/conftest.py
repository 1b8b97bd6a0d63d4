import io
import json
import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

PROGRAM = Path(os.environ.get("PMMLC", Path(__file__).parents[2] / "build/pmmlc"))


class Program:
    """pmmlc, run in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.model = folder / "model.pmml"

    def run(self, *words, status=0):
        done = subprocess.run([PROGRAM, *map(str, words)], cwd=self.folder, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr or done.stdout
        return done.stderr if status else done.stdout

    def save(self, frame, name="data.csv"):
        frame.to_csv(self.folder / name, index=False)
        return name

    def train(self, kind, frame, *options, status=0):
        """Returns the summary, or the error. The target is y, and every model must be strictly valid."""
        target = [] if kind == "kmeans" else ["--target", "y"]
        words = ["train", kind, self.save(frame), *target, "-o", self.model, "--format", "json", *options]
        text = self.run(*words, status=status)
        if status:
            return text
        self.run("validate", "--strict", self.model)
        return json.loads(text)

    def score(self, frame):
        text = self.run("score", self.model, self.save(frame, "rows.csv"), "--verify")
        return pd.read_csv(io.StringIO(text), float_precision="round_trip", skip_blank_lines=False)

    def evaluate(self, frame, *options):
        text = self.run("evaluate", self.model, "--data", self.save(frame, "rows.csv"), "--format", "json", *options)
        return json.loads(text)["models"][0]


@pytest.fixture
def pmmlc(tmp_path):
    return Program(tmp_path)
