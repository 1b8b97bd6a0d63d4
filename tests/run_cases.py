#!/usr/bin/env python3
"""Runs the text cases under tests/cases through the pmmlc program. tests/README.md describes their format."""

import argparse
import csv
import io
import math
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DEFAULT_COMMAND = "score model.pmml input.csv --on-error report"
EXPECTATIONS = {"run", "stdout", "stderr", "status", "tolerance"}
WRAPPER = '<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4"><Header/>\n{}</PMML>\n'


def read_sections(path: Path) -> dict[str, str]:
    _, *parts = re.split(r"^--- (\S+)[ \n]", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def files_of(sections: dict[str, str]) -> dict[str, str]:
    files = {name: text for name, text in sections.items() if name not in EXPECTATIONS}
    if files.get("model.pmml", "").lstrip().startswith("<DataDictionary"):
        files["model.pmml"] = WRAPPER.format(files["model.pmml"])
    return files


def same_cell(got: str, want: str, tolerance: float) -> bool:
    if want.startswith("~"):
        return want[1:] in got and got != ""
    try:
        return got == want or math.isclose(float(got), float(want), rel_tol=tolerance)
    except ValueError:
        return False


def compare_tables(got: str, want: str, tolerance: float) -> str | None:
    got_rows, want_rows = (list(csv.reader(io.StringIO(text))) for text in (got, want))
    if len(got_rows) != len(want_rows):
        return f"{len(got_rows)} lines, expected {len(want_rows)}:\n{got}"
    for number, (row, wanted) in enumerate(zip(got_rows, want_rows, strict=True), 1):
        if len(row) != len(wanted) or not all(same_cell(a, b, tolerance) for a, b in zip(row, wanted, strict=True)):
            return f"line {number} is {row}, expected {wanted}"
    return None


def check(path: Path, program: Path, engines: list[str]) -> str | None:
    """Returns what is wrong, if anything is."""
    sections = read_sections(path)
    if "stdout" not in sections and "stderr" not in sections:
        return "the case expects nothing"
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files_of(sections).items():
            Path(folder, name).write_text(text, encoding="utf-8")
        command = [str(program), *shlex.split(sections.get("run", DEFAULT_COMMAND))]
        runs = [
            subprocess.run(
                [*command, "--engine", engine], cwd=folder, capture_output=True, text=True, timeout=60, check=False
            )
            for engine in engines
        ]
    first = runs[0]
    if any(run.stdout != first.stdout for run in runs):
        return "the engines disagree"
    if first.returncode != int(sections.get("status", 0)):
        return f"exit status {first.returncode}: {first.stderr}"
    for line in sections.get("stderr", "").splitlines():
        if line not in first.stderr:
            return f"standard error lacks {line!r}: {first.stderr}"
    return (
        compare_tables(first.stdout, sections["stdout"], float(sections.get("tolerance", 0)))
        if "stdout" in sections
        else None
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("paths", nargs="+", type=Path, help="cases, or folders of them")
    parser.add_argument("--engines", default="interpreter,jit")
    options = parser.parse_args()
    cases = [case for path in options.paths for case in (sorted(path.rglob("*.case")) if path.is_dir() else [path])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = list(pool.map(lambda case: check(case, options.program.resolve(), options.engines.split(",")), cases))
    for case, fault in zip(cases, faults, strict=True):
        if fault:
            print(f"{case}: {fault}")
    failed = sum(fault is not None for fault in faults)
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
