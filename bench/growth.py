"""Prints how the time and memory of `pmmlc score` grow with the model, as the table in docs/limits.md."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
import large_models

ROUNDS = 3
# Each is measured at a tenth of this size too.
SHAPES = (
    ("Forest of {:,} trees, each of 1,024 leaves", large_models.forest, 9_000),
    ("Tree {:,} levels deep", large_models.deep_tree, 100_000),
    ("Regression on {:,} fields", large_models.fields, 100_000),
    ("Tree on {:,} fields", large_models.tree_over_fields, 100_000),
    ("Regression on {:,} categories", large_models.categories, 100_000),
    ("Tree on {:,} categories", large_models.tree_of_categories, 100_000),
    ("Tree of {:,} classes, with an output for each", large_models.tree_of_classes, 100_000),
)
# GNU time is between, because a child's peak memory starts at its parent's.
LIMITED = "ulimit -s 512 -v 12000000; exec timeout 120 time -f '%U %S %M' \"$@\""


def measure(program: str, scored: large_models.Scored, folder: Path) -> str:
    model = folder / "model.pmml"
    model.write_text(scored.pmml)
    command = ["bash", "-c", LIMITED, "bash", program, "score", str(model), "--engine", "interpreter"]
    seconds, peaks = [], []
    for _ in range(ROUNDS):
        done = subprocess.run(command, input=scored.csv(), capture_output=True, text=True, check=True)
        score, wanted = done.stdout.splitlines()[1].split(",")[0], str(scored.expected["y"][0])
        if score != wanted:
            sys.exit(f"the score is {score}, not {wanted}")
        user, system, kibibytes = map(float, done.stderr.split()[-3:])
        seconds.append(user + system)
        peaks.append(kibibytes * 1024)
    return f"{len(scored.pmml) / 1e6:,.0f} MB | {statistics.median(seconds):.2f} s | {max(peaks) / 1e6:,.0f} MB"


def main(program: str = "build/pmmlc") -> None:
    print("| Model | File | Time | Memory | A tenth: file | Time | Memory |\n|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for title, shape, size in SHAPES:
            whole, tenth = (measure(program, shape(count), Path(folder)) for count in (size, size // 10))
            print(f"| {title.format(size)} | {whole} | {tenth} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
