"""A command that fails or is ended leaves its files as they were, and says so. PMMLC names the program."""

import contextlib
import gzip
import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from test_cli import CARD, HAS_JIT, HEADER, PROGRAM, ROWS, SCORES, ProgramTest

DATA = HEADER + "".join(f"r,{20 + i % 47},{1000 * (i % 89)},{100 * (i % 61)},own,{i % 3}\n" for i in range(300))
PRINTING = [["score", CARD, "d.csv"], ["inspect", CARD], ["validate", CARD], ["manual"], ["--help"], ["--version"]]
SUMMARISING = {
    "train": ["train", "linear", "d.csv", "--target", "debt", "-o", "old", "--report", "old.html"],
    "evaluate": ["evaluate", CARD, "--data", "d.csv", "--target", "debt", "--report", "old.html"],
}
WRITING = {
    **SUMMARISING,
    "score": ["score", CARD, "d.csv", "-o", "old"],
    "gzip": ["convert", CARD, "-o", "old.gz"],
    "convert": ["convert", CARD, "--verify-with", "d.csv", "-o", "old"],
    **({"compile": ["compile", CARD, "-o", "old.o"]} if HAS_JIT else {}),
}
OLD_FILES = "old", "old.gz", "old.html", "old.o", "old.h"
# Only a header that starts so may be replaced.
HEADER_START = "/* Written by pmmlc"
# Stands in for a file system, such as NFS, that has no files without names.
NO_TMPFILE = """
#define _GNU_SOURCE
#include <errno.h>
#include <linux/fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
int open(const char* path, int flags, int mode) {
  if ((flags & O_TMPFILE) != O_TMPFILE) return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
  errno = EOPNOTSUPP;
  return -1;
}
"""


class FailedWrites(ProgramTest):
    def setUp(self):
        super().setUp()
        self.environment = {**os.environ, "TMPDIR": str(self.folder)}
        self.write("d.csv", DATA)
        for name in OLD_FILES:
            self.write(name, HEADER_START)
        self.before = self.contents()

    def contents(self):
        return {path.name: path.is_file() and path.read_bytes() for path in self.folder.iterdir()}

    def start(self, words, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen([PROGRAM, *map(str, words)], cwd=self.folder, env=self.environment, **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def assert_ends(self, process, status, message=""):
        self.assertEqual(process.wait(60), status, process.args)
        self.assertIn(message, process.stderr.read().decode())
        self.assertEqual(self.contents(), self.before, process.args)

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            with contextlib.suppress(FileNotFoundError):
                if condition():
                    return
            time.sleep(0.005)
        self.fail("it never happened")

    def start_and_stall(self, words):
        """Its data comes from a pipe that stays open, so it waits with its results begun."""
        process = self.start(["-" if word == "d.csv" else word for word in words], stdin=subprocess.PIPE)
        process.stdin.write((DATA + ROWS * 30_000).encode())
        process.stdin.flush()
        opened = Path(f"/proc/{process.pid}/fd")
        self.wait_until(lambda: any(link.readlink().parent == self.folder.resolve() for link in opened.iterdir()))
        return process

    def test_a_limit_on_file_size(self):
        for words in WRITING.values():
            process = self.start(words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
            self.assert_ends(process, 1, "File too large")

    def test_a_full_disk_for_either_of_two_files(self):
        train = SUMMARISING["train"]
        commands = [["/dev/full" if word == name else word for word in train] for name in ("old", "old.html")]
        commands += [[*WRITING["compile"], "--header", "/dev/full"]] if HAS_JIT else []
        for words in commands:
            self.assert_ends(self.start(words), 1, "No space left")

    def test_standard_output_is_full_or_closed(self):
        for words in [*PRINTING, *SUMMARISING.values()]:
            with open("/dev/full", "wb") as full:
                self.assert_ends(self.start(words, stdout=full), 1, "No space left")
            self.assert_ends(self.start(words, preexec_fn=lambda: os.close(1)), 1, "Bad file descriptor")

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for words in [*PRINTING, *SUMMARISING.values()]:
            self.assert_ends(self.start(words, stdout=writer), -signal.SIGPIPE)

    def test_a_note_that_cannot_be_shown_is_no_failure(self):
        with open("/dev/full", "wb") as full:
            self.assertEqual(self.start(WRITING["convert"], stderr=full).wait(60), 0)
        self.assertIn(b"<ModelVerification", self.contents()["old"])

    def test_signals(self):
        for name in "score", "train", "evaluate":
            for ending in signal.SIGINT, signal.SIGTERM, signal.SIGKILL:
                process = self.start_and_stall(WRITING[name])
                process.send_signal(ending)
                self.assert_ends(process, -ending)

    @unittest.skipIf("PMMLC_SANITIZED" in os.environ, "a sanitizer must be loaded first")
    def test_where_a_file_needs_a_temporary_name(self):
        library = Path(self.enterContext(tempfile.TemporaryDirectory())) / "no_tmpfile.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", library], input=NO_TMPFILE.encode(), check=True)
        self.environment["LD_PRELOAD"] = str(library)
        process = self.start_and_stall(WRITING["train"])
        self.assertEqual(len(self.contents()), len(self.before) + 2)
        process.terminate()
        self.assert_ends(process, -signal.SIGTERM)
        self.test_a_closed_pipe()
        self.test_a_limit_on_file_size()
        self.assertEqual(self.start(WRITING["train"]).wait(60), 0)
        self.assertEqual(self.contents().keys(), self.before.keys())
        self.assertIn(b"<RegressionModel", self.contents()["old"])

    @unittest.skipUnless(HAS_JIT, "built without the JIT")
    def test_a_signal_while_linking(self):
        script = Path(self.enterContext(tempfile.TemporaryDirectory())) / "cc.sh"
        script.write_text('kill -TERM $PPID\nexec cc "$@"\n')
        self.environment["CC"] = f"sh {script}"
        self.assert_ends(self.start(WRITING["compile"]), -signal.SIGTERM)

    def test_redirections_do_not_lose_data(self):
        with open(self.folder / "d.csv", "rb") as data:
            self.assert_ends(self.start(["score", CARD, "-o", "d.csv"], stdin=data), 2, "would replace an input")
        with open(self.folder / "d.csv", "ab") as data:
            self.assert_ends(self.start(["score", CARD, "d.csv"], stdout=data), 2, "would replace an input")
        for name in "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1":
            before = self.contents()["old"]
            with open(self.folder / "old", "ab") as log:
                self.assertEqual(self.start(["score", CARD, "d.csv", "-o", name], stdout=log).wait(60), 0)
            self.assertTrue(self.contents()["old"].startswith(before + b"score,"))

    def test_a_summary_makes_way_for_a_file_on_standard_output(self):
        for name in "-", "/dev/stdout":
            done = self.run_program(*SUMMARISING["train"][:5], "-o", name, cwd=self.folder)
            self.assertTrue(done.stdout.endswith("</PMML>\n") and "income" in done.stderr)
            done = self.run_program(*SUMMARISING["evaluate"][:-1], name, cwd=self.folder)
            self.assertTrue(done.stdout.endswith("</html>\n") and "RMSE" in done.stderr)

    def test_results_are_gzipped_if_their_name_says_so(self):
        self.score(HEADER + ROWS, "-o", self.folder / "old.gz")
        self.assertEqual(gzip.decompress(self.contents()["old.gz"]).decode(), SCORES)


if __name__ == "__main__":
    unittest.main()
