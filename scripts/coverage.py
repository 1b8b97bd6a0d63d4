#!/usr/bin/env python3
"""Says what share of each folder's lines scripts/test-checked ran, and fails if that is too small."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-checked"
LEAST_SHARE = {"compiler": 0.9, "runtime": 0.9, "src": 0, "python": 0}


def line_counts() -> dict[Path, dict[int, int]]:
    """By file and line. One file has several names, as each layer sees it through a link."""
    profile = BUILD / "reports/all.profdata"
    subprocess.run(["llvm-profdata-19", "merge", "-o", profile, *BUILD.glob("reports/*.profraw")], check=True)
    programs = [BUILD / "pmmlc", BUILD / "unit_tests", BUILD / "libpmmlc_jit.so", *BUILD.glob("python/pmmlc/_core*")]
    command = ["llvm-cov-19", "export", "--format=lcov", "--skip-functions", "--skip-branches"]
    command += [f"--instr-profile={profile}", *(f"--object={program}" for program in programs)]
    counts: dict[Path, dict[int, int]] = {}
    for record in subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines():
        kind, _, value = record.partition(":")
        if kind == "SF":
            lines = counts.setdefault((BUILD / value).resolve(), {})
        elif kind == "DA":
            line, count = map(int, value.split(","))
            lines[line] = lines.get(line, 0) + count
    return counts


def main() -> int:
    counts = line_counts()
    is_enough = True
    with (BUILD / "reports/not-run.txt").open("w") as not_run:
        for folder, least in LEAST_SHARE.items():
            lines = [
                (path.relative_to(ROOT), line, count)
                for path in sorted(counts)
                if path.is_relative_to(ROOT / folder)
                for line, count in sorted(counts[path].items())
            ]
            not_run.writelines(f"{path}:{line}\n" for path, line, count in lines if count == 0)
            share = sum(count > 0 for _, _, count in lines) / len(lines)
            print(f"{folder}/: {share:.1%} of {len(lines):,} lines ran")
            is_enough &= share >= least
    print(f"The rest are listed in {not_run.name}")
    return 0 if is_enough else 1


if __name__ == "__main__":
    sys.exit(main())
