// Models among threads, and over many loads. scripts/test-threads runs these under ThreadSanitizer.
#include <array>
#include <atomic>
#include <cstdlib>
#include <fstream>
#include <thread>

#include <doctest/doctest.h>
#include <malloc.h>

#include "support.h"

namespace pmmlc::test {
namespace {

const std::string kDoubler = doubling_document();

void on_four_threads(const auto& work) {
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) thread = std::jthread(work);
}

TEST_CASE("threads share one model, by every way of scoring") {
  std::vector<double> x(300'000);
  for (std::size_t row = 0; row < x.size(); ++row) x[row] = static_cast<double>(row);
  for (const Engine engine : engines()) {
    const Model model = Model::parse(kDoubler, {.engine = engine, .threads = 3});
    std::atomic<int> wrong = 0;
    on_four_threads([&] {
      Scorer scorer(model);
      for (const double value : std::span(x).first(500)) {
        wrong += model.score({{"x", value}}).at("_target") == Value(2 * value) ? 0 : 1;
        wrong += scorer.score(std::array{Cell(value)}).outputs[0] == Cell(2 * value) ? 0 : 1;
      }
      Results results;
      model.score(x, results);
      wrong +=
          std::ranges::equal(results.doubles(0), x, {}, {}, [](double value) { return 2 * value; }) ? 0 : 1;
    });
    CHECK(wrong == 0);
  }
}

TEST_CASE("threads load models at once") {
  std::atomic<int> right = 0;
  on_four_threads([&] {
    const Model model = Model::parse(kDoubler, {.engine = engines().back()});
    right += model.score({{"x", 4}}).at("_target") == Value(8.0) ? 1 : 0;
  });
  CHECK(right == 4);
}

/// Generated code is mapped outside the heap, where a leak checker does not look.
long mapped_pages() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages;
}

TEST_CASE("loading, scoring and freeing leaks nothing") {
  const char* wanted = secure_getenv("PMMLC_TEST_CYCLES");
  const auto cycle = [](long times) {
    for (; times > 0; --times)
      REQUIRE(Model::parse(kDoubler, {.engine = engines().back()}).score({{"x", 4}}).at("_target") ==
              Value(8.0));
  };
  const long cycles = wanted == nullptr ? 200 : std::stol(wanted);
  cycle(50);
  const auto heap = static_cast<long>(mallinfo2().uordblks);
  const long pages = mapped_pages();
  cycle(cycles);
  // Less than the smallest allocation, and than a page, for each cycle.
  CHECK(static_cast<long>(mallinfo2().uordblks) - heap < 16 * cycles);
  CHECK(mapped_pages() - pages < cycles);
}

}  // namespace
}  // namespace pmmlc::test
