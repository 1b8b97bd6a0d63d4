import os
import platform
import re
from pathlib import Path

import pytest
from c_api import USAGE, CModel, Failure
from support import CARD, FOREST, PROGRAM, SCORES, echo, needs_jit, row_of, run

pytestmark = needs_jit

BOTH_MODELS = """
#include <stdio.h>
#include "card.h"
#include "forest.h"
int main(void) {
  card_model* card; card_scorer* scorer; forest_model* forest;
  if (card_open(1, &card) || forest_open(1, &forest) || card_scorer_new(card, &scorer)) return 1;
  card_value in[CARD_INPUTS] = {card_integer(52), card_real(84000), card_real(9000), card_text("own"), card_integer(0)};
  card_value out[CARD_OUTPUTS];
  if (card_score_row(scorer, in, CARD_INPUTS, out, CARD_OUTPUTS)) return 1;
  printf("%g %s\\n", out[CARD_OUT_score].real, forest_input(forest, FOREST_IN_power)->name);
  in[CARD_IN_age] = card_integer(12);
  if (card_score_row(scorer, in, 1, out, 1) == CARD_USAGE) puts(card_last_error());
  return out[0].kind != CARD_MISSING;
}
"""
STRICT = "-Wall", "-Wextra", "-Werror", "-pedantic"


@pytest.mark.parametrize("suffix", [".o", ".so"])
@pytest.mark.parametrize("compiler", [("cc", "-std=c99"), ("c++", "-xc++")])
def test_two_models_share_a_program_that_needs_nothing_else(tmp_path, suffix, compiler):
    for name, model in ("card", CARD), ("forest", FOREST):
        run(PROGRAM, "compile", model, "-o", name + suffix, cwd=tmp_path)
    (tmp_path / "main.c").write_text(BOTH_MODELS)
    objects = f"card{suffix}", f"forest{suffix}"
    run(*compiler, *STRICT, "main.c", "-xnone", *objects, "-lm", "-Wl,-rpath,$ORIGIN", cwd=tmp_path)
    assert run(tmp_path / "a.out", env={}).stdout == "720 power\nthe model has 5 inputs, but 1 values were given\n"
    needed = run("readelf", "-d", tmp_path / "a.out" if suffix == ".o" else tmp_path / "card.so").stdout
    assert not re.search(r"pmmlc|pugi|LLVM|pcre|utf8", needed.split("Tag")[1])


def test_a_program_with_a_static_cpp_library_of_its_own(tmp_path):
    run(PROGRAM, "compile", CARD, "-o", "card.o", cwd=tmp_path, env=os.environ | {"CC": "cc -O2"})
    (tmp_path / "main.cpp").write_text("""#include <stdexcept>
      #include "card.h"
      int main() try { throw std::runtime_error(""); }
      catch (...) { card_model* model; return 7 + card_open(1, &model); }""")
    run("c++", "main.cpp", "card.o", "-static-libstdc++", cwd=tmp_path)
    run(tmp_path / "a.out", status=7)


def test_unloading_leaks_nothing(tmp_path):
    run(PROGRAM, "compile", CARD, "-o", "card.so", cwd=tmp_path)
    (tmp_path / "main.c").write_text("""#include <dlfcn.h>
      #include <malloc.h>
      int main(void) {
        for (int i = 0; i < 100; ++i) {
          void *library = dlopen("./card.so", RTLD_NOW), *model;
          if (((int (*)(unsigned, void**))dlsym(library, "card_open"))(1, &model)) return 2;
          ((void (*)(void*))dlsym(library, "card_free"))(model);
          dlclose(library);
        }
        return mallinfo2().uordblks > 500000;
      }""")
    run("cc", "main.c", "-ldl", cwd=tmp_path)
    run(tmp_path / "a.out", cwd=tmp_path)


def test_only_the_declared_functions_show(tmp_path):
    run(PROGRAM, "compile", CARD, "-o", tmp_path / "libmy-card.so")
    declared = re.findall(r"\nMY_CARD_FUNCTION .*?(\w+)\(", (tmp_path / "libmy-card.h").read_text())
    shown = run("nm", "-D", "--defined-only", "--format=just-symbols", tmp_path / "libmy-card.so").stdout.split()
    assert "my_card_open" in shown and sorted(shown) == sorted(declared)


def test_the_same_model_gives_the_same_bytes(tmp_path):
    for name in "a.o", "b.o":
        run(PROGRAM, "compile", FOREST, "-o", tmp_path / name, "--name", "model")
    assert (tmp_path / "a.o").read_bytes() == (tmp_path / "b.o").read_bytes()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86 processors")
@pytest.mark.parametrize(
    ("cpu", "flag"), [("x86-64", "sse2"), ("haswell", "avx2"), ("avx512", "avx512bw"), ("skylake-avx512", "avx512bw")]
)
def test_code_for_a_processor_runs_or_says_why_not(tmp_path, cpu, flag):
    run(PROGRAM, "compile", CARD, "-o", tmp_path / "card.so", "--cpu", cpu)
    if flag in Path("/proc/cpuinfo").read_text().split():
        model = CModel(tmp_path / "card.so", "open", 0, prefix="card")
        assert model.score_row([23, 31000, 16000, "rent", 1]) == row_of(SCORES, 1)
    else:
        with pytest.raises(Failure, match="which this processor lacks") as caught:
            CModel(tmp_path / "card.so", "open", 0, prefix="card")
        assert caught.value.args[0] == USAGE


def test_names_stay_text_in_the_header(tmp_path):
    (tmp_path / "m.pmml").write_text(echo("double", name="*/ #error ??/&#10;\u202e\\"), encoding="utf-8")
    run(PROGRAM, "compile", "m.pmml", "-o", "3.o", cwd=tmp_path)
    (tmp_path / "main.c").write_text('#include "3.h"\nint main(void) { return MODEL_3_IN_error + MODEL_3_INPUTS; }\n')
    run("cc", "-std=c99", *STRICT, "main.c", cwd=tmp_path)
    run(tmp_path / "a.out", status=1)


def test_wrong_usage_leaves_every_file_as_it_was(tmp_path):
    (tmp_path / "mine.h").write_text("// My own header.\n")
    for arguments, message in [
        (["-o", "mine.so"], "would replace it"),
        (["-o", "card.dll"], ".so or .o"),
        (["-o", "card.so", "--name", "a b"], "'a_b' would do"),
        (["-o", "card.so", "--cpu", "abacus"], "'abacus' is not"),
    ]:
        assert message in run(PROGRAM, "compile", CARD, *arguments, cwd=tmp_path, status=2).stderr
    done = run(
        PROGRAM, "compile", CARD, "-o", "card.so", cwd=tmp_path, status=2, env=os.environ | {"PATH": str(tmp_path)}
    )
    assert "install a C compiler" in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine.h", "// My own header.\n")]
