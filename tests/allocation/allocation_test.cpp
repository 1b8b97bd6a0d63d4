// When memory runs out, a call gives the right result or throws std::bad_alloc, and the next call works.
// Each place that allocates is made to fail. The files are the fuzzers' seeds, in the working folder.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#define DOCTEST_CONFIG_NO_POSIX_SIGNALS
#include <filesystem>
#include <optional>
#include <set>

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "injector.h"
#include "likely_rows.h"
#include "pmmlc/c.h"

namespace pmmlc::test {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kRows = 70;
const Options kInterpreted{.engine = Engine::Interpreter, .threads = 1, .all_outputs = true};

/// Runs `work` until no new place is left to fail, and `check` after each run. Returns the failures.
std::size_t fail_everywhere(const std::function<void()>& work, const std::function<void(bool threw)>& check) {
  std::size_t failures = 0;
  for (const Shortage shortage : {Shortage::Passing, Shortage::Lasting}) {
    for (Outcome outcome{.was_injected = true}; outcome.was_injected;) {
      CAPTURE(outcome.allocations);
      outcome = run_short_of_memory({outcome.allocations, shortage}, work);
      REQUIRE((outcome.was_injected || !outcome.threw_bad_alloc));
      check(outcome.threw_bad_alloc);
      failures += outcome.was_injected ? 1 : 0;
    }
  }
  return failures;
}

/// The same for work whose result must not change.
std::size_t fail_everywhere(const auto& compute) {
  const auto expected = compute();
  std::remove_const_t<decltype(expected)> result;
  return fail_everywhere([&] { result = compute(); },
                         [&](bool threw) { REQUIRE((threw || result == expected)); });
}

std::set<fs::path> seeds(const char* folder) { return {fs::directory_iterator(folder), {}}; }

std::string scores(const Model& model, const Cells& cells, std::size_t batch_rows = kRows) {
  std::string text;
  for (const RowOutcome& row : score_in_batches(model, cells, batch_rows)) text += spell(row);
  return text;
}

TEST_CASE("loading") {
  std::size_t failures = 0;
  for (const fs::path& path : seeds("pmml")) {
    CAPTURE(path);
    failures += fail_everywhere([&] {
      try {
        return Model::load(path, kInterpreted).ir();
      } catch (const Error& error) {
        return std::string(error.what());
      }
    });
  }
  MESSAGE(failures, " failures");
  CHECK(failures > 1000);
}

TEST_CASE("scoring, and scoring again with the same model") {
  std::size_t failures = 0;
  for (const fs::path& path : seeds("pmml")) {
    CAPTURE(path);
    if (validate(path).verdict != Validation::Verdict::Valid) continue;
    // A new model each time, so that its workers' first allocations fail too.
    Model model = Model::load(path, kInterpreted);
    const Cells cells = likely_rows(model, model.ir(), kRows);
    for (const std::size_t batch_rows : {std::size_t{1}, kRows}) {
      const std::string expected = scores(model, cells, batch_rows);
      std::string result;
      model = Model::load(path, kInterpreted);
      failures += fail_everywhere([&] { result = scores(model, cells, batch_rows); },
                                  [&](bool threw) {
                                    REQUIRE((threw ? scores(model, cells, batch_rows) : result) == expected);
                                    model = Model::load(path, kInterpreted);
                                  });
    }
  }
  MESSAGE(failures, " failures");
  CHECK(failures > 100);
}

TEST_CASE("validating") {
  std::size_t failures = 0;
  for (const fs::path& path : seeds("pmml")) {
    CAPTURE(path);
    failures += fail_everywhere([&] {
      std::string report;
      for (const Diagnostic& diagnostic : validate(path).diagnostics) report += to_string(diagnostic);
      return report;
    });
  }
  MESSAGE(failures, " failures");
  CHECK(failures > 100);
}

TEST_CASE("importing and exporting") {
  std::size_t failures = 0;
  for (const fs::path& path : seeds("boosters")) {
    CAPTURE(path);
    failures += fail_everywhere([&] { return to_pmml(import_model(path).model); });
  }
  MESSAGE(failures, " failures");
  CHECK(failures > 100);
}

const std::string kDoubler = doubling_document();

TEST_CASE("a batch on several threads, into the same results") {
  const std::vector<double> x(500'000, 4);
  for (const Engine engine : engines()) {
    const Model model = Model::parse(kDoubler, {.engine = engine, .threads = 3});
    Results results;
    fail_everywhere([&] { model.score(x, results); },
                    [&](bool threw) {
                      if (threw) {
                        REQUIRE(results.rows() == 0);
                        model.score(x, results);
                      }
                      REQUIRE(std::ranges::count(results.doubles(0), 8) == std::ssize(x));
                      results = {};
                    });
  }
}

TEST_CASE("the C API returns a status") {
  pmmlc_model* model = nullptr;
  pmmlc_status status = PMMLC_OK;
  std::size_t refusals = 0;
  fail_everywhere(
      [&] { status = pmmlc_parse(kDoubler.data(), kDoubler.size(), PMMLC_INTERPRETER, 1, &model); },
      [&](bool threw) {
        REQUIRE(!threw);
        REQUIRE(status == (model == nullptr ? PMMLC_NO_MEMORY : PMMLC_OK));
        refusals += model == nullptr ? 1 : 0;
        pmmlc_free(model);
      });
  CHECK(refusals > 0);
}

TEST_CASE("compiling and freeing native code" * doctest::skip(!PMMLC_HAS_JIT)) {
  const auto doubles = [](Engine engine) {
    return Model::parse(kDoubler, {.engine = engine}).score({{"x", 4}}).at("_target") == Value(8.0);
  };
  REQUIRE(doubles(Engine::Jit));
  const std::size_t all = run_short_of_memory({.after = SIZE_MAX}, [&] { doubles(Engine::Jit); }).allocations;
  // The JIT stays off once LLVM has failed, so each trial needs a process. The last allocations are for
  // freeing.
  for (std::size_t left = 1; left < all; left += 1 + std::min(left / 20, all / 300)) {
    CAPTURE(left);
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      bool is_right = true;
      const Trial trial{all - left, left % 2 == 0 ? Shortage::Passing : Shortage::Lasting, false};
      const Outcome outcome = run_short_of_memory(trial, [&]() { is_right = doubles(Engine::Jit); });
      _exit(outcome.allocations > 0 && is_right && doubles(Engine::Auto) ? 0 : 1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    CHECK(status == 0);
  }
}

}  // namespace
}  // namespace pmmlc::test
