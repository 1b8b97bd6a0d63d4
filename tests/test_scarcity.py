"""The program on a system that refuses it memory or threads. PMMLC names it."""

import resource
import subprocess
import unittest

from test_cli import CARD, HAS_JIT, HEADER, PROGRAM, ROWS, SCORES, ProgramTest
from test_limits import MIB, SANITIZED

REPEATS = 20_000


@unittest.skipIf(SANITIZED, "AddressSanitizer can't run under a limit on addresses")
class Scarcity(ProgramTest):
    def setUp(self):
        super().setUp()
        self.data = self.write("data.csv", HEADER + ROWS * REPEATS)

    def scores_within(self, engine, memory, stack=8 * MIB):
        def restrict():
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
            resource.setrlimit(resource.RLIMIT_STACK, (stack, stack))

        command = [PROGRAM, "score", CARD, self.data, "--keep", "id", "--threads", "4", "--engine", engine]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False, preexec_fn=restrict)
        if done.returncode != 0:
            self.assertEqual((done.returncode, done.stderr), (1, "error: out of memory\n"), memory)
            return False
        header, _, rows = SCORES.partition("\n")
        self.assertTrue(done.stdout == f"{header}\n{rows * REPEATS}", memory)
        return True

    def test_too_little_memory(self):
        for engine in ["interpreter", "jit"] if HAS_JIT else ["interpreter"]:
            outcomes = {self.scores_within(engine, size * MIB) for size in [*range(20, 140, 3), 2000]}
            self.assertEqual(outcomes, {False, True})

    def test_no_more_threads(self):
        # Each thread would reserve a stack that is larger than all memory.
        self.assertTrue(self.scores_within("interpreter", 1024 * MIB, stack=2048 * MIB))


if __name__ == "__main__":
    unittest.main()
