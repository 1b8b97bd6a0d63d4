#!/usr/bin/env python3
"""seeds.py FOLDER: writes each fuzzer's first inputs, from the files of the other tests."""

import gzip
import json
import random
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TESTS), str(TESTS / "differential")]

from documents.draft import Draft  # noqa: E402
from documents.kinds import FOR_JPMML, FOR_PMML4S  # noqa: E402
from run_cases import files_of, read_sections  # noqa: E402

ROW = {
    "id": "=1",
    "string": 'say "é"\nagain',
    "double": 1.5,
    "integer": -2,
    "float": 1e-3,
    "boolean": True,
    "date": "2024-02-29",
    "time": "12:30:00",
    "dateTime": "2024-02-29 12:30:00",
}


def pmml():
    for case in sorted(TESTS.glob("cases/*/*.case")):
        if model := files_of(read_sections(case)).get("model.pmml"):
            yield model.encode()
    for path in sorted(TESTS.parent.glob("examples/*.pmml")):
        yield path.read_bytes()
    for kind in FOR_JPMML + FOR_PMML4S:
        for seed in range(3):
            draft = Draft(f"{kind.__name__} {seed}")
            yield draft.document(kind(draft)).encode()
    text = (TESTS.parent / "examples/credit_scorecard.pmml").read_text(encoding="utf-8")
    yield gzip.compress(text.encode(), mtime=0)
    yield text.replace("UTF-8", "UTF-16").encode("utf-16")
    yield text.replace("UTF-8", "windows-1252").encode("cp1252")


def with_options(texts):
    for text in texts:
        for options in (0, 2, 10, 14, 1, 11, 27):
            yield bytes([options]) + text


def csv():
    cells = [str(value).replace('"', '""') for value in ROW.values()]
    rows = [list(ROW), [f'"{cell}"' for cell in cells], ["NA"] * len(ROW), ["7", '"[""a"", 2]"', '"[1,2]"'] + [""] * 6]
    plain = "\n".join(map(",".join, rows)) + "\n"
    european = "\ufeffTitle\r\n\r\n" + "\r\n".join(map(";".join, rows)).replace(".", ",")
    texts = [plain, european, "\r".join(map("\t".join, rows)), "id,string,double\n1,a,2\n1,b,3\n2,c, 4\n"]
    yield from with_options([text.encode() for text in texts] + [gzip.compress(plain.encode(), mtime=0)])


def jsonl():
    lists = {"id": 1, "string": ["a", 2, None], "double": [1, 2.5], "other": {"a": [{}]}}
    files = [[ROW, dict.fromkeys(ROW), ROW | {"double": float("nan")}], [lists, lists | {"double": []}]]
    yield from with_options("\r\n".join(map(json.dumps, rows)).encode() for rows in files)


def boosters():
    for path in sorted(TESTS.glob("fuzz/boosters/*")):
        yield path.read_bytes()


def training():
    draw = random.Random(1)
    for target in (lambda x: "bad" if x > 5 else "good", lambda x: round(x) + 1, lambda x: "abc"[int(x) % 3]):
        lines = ["x,<script>,w,y"]
        for _ in range(60):
            x = round(draw.uniform(0, 9), 1)
            lines.append(
                f"{draw.choice([x] * 9 + [''])},{draw.choice('pq')},{draw.randint(1, 3)},{target(x + draw.random())}"
            )
        for kind in range(9):
            yield bytes([kind + 16 * draw.randrange(8)]) + "\n".join(lines).encode()


if __name__ == "__main__":
    for make in (pmml, csv, jsonl, boosters, training):
        folder = Path(sys.argv[1], make.__name__)
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(make()):
            (folder / f"{number:04}").write_bytes(seed)
