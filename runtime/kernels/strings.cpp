#include "runtime/kernels/strings.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "pmmlc/error.h"
#include "runtime/data/json_text.h"
#include "runtime/data/scalar_text.h"
#include "runtime/text/unicode.h"

namespace pmmlc::runtime {
namespace {

/// Bounds on repeated rewriting, which a careless table can make endless.
constexpr int kMaxRewriteRounds = 100;

/// A few dozen fields that each double a text would fill any memory.
constexpr std::size_t kLongTextBytes = std::size_t{256} << 10U;
constexpr std::size_t kMaxGrowthBytes = std::size_t{256} << 20U;

/// For a result of `size` bytes that is made of a text of `source_size`.
void count_growth(Row row, std::size_t source_size, std::size_t size) {
  if (size <= std::max(source_size, kLongTextBytes)) return;
  row.call.workspace.text_growth += size - source_size;
  if (row.call.workspace.text_growth <= kMaxGrowthBytes) return;
  throw Error(
      Error::Kind::Invalid, "limit",
      fmt::format("the model's functions lengthen texts past the limit of {} MiB", kMaxGrowthBytes >> 20U));
}

/// For a result that joins every `step`th argument.
void count_joining(Row row, std::size_t step) {
  std::size_t longest = 0;
  std::size_t total = 0;
  for (std::size_t arg = 0; arg < row.size(); arg += step) {
    longest = std::max(longest, row.text(arg).size());
    total += row.text(arg).size();
  }
  count_growth(row, longest, total);
}

KernelPtr case_kernel(std::string_view name, void (*append)(std::string_view, std::string&)) {
  return row_kernel(name, [append](Row row) {
    std::string& out = row.buffer();
    append(row.text(0), out);
    return row.store(out);
  });
}

/// A row fails if its pattern is malformed or takes too much work.
template <class Function>
KernelPtr regex_kernel(std::string_view name, Function function, const auto&... arguments) {
  using Result = decltype(std::optional(function(std::declval<Row>())));
  return row_kernel(
      name,
      [function = std::move(function)](Row row) -> Result {
        try {
          return function(row);
        } catch (const Regex::Failure&) {
          return std::nullopt;
        } catch (const PatternError&) {
          return std::nullopt;
        }
      },
      arguments...);
}

Text rewrite(Row row, std::span<const Rewrite> rewrites, bool repeat) {
  struct Buffers {
    std::string before, current, next;
  };
  auto& [before, current, next] = row.call.workspace.local<Buffers>();
  current = row.text(0);
  for (int round = 0; round < kMaxRewriteRounds; ++round) {
    if (repeat) before = current;
    for (const auto& [pattern, replacement] : rewrites) {
      next.clear();
      pattern.replace_all(current, replacement, next, row.call.workspace);
      std::swap(current, next);
    }
    if (repeat && current != before) continue;
    count_growth(row, row.text(0).size(), current.size());
    return row.store(current);
  }
  throw Regex::Failure{};
}

}  // namespace

KernelPtr lowercase_kernel() { return case_kernel("lowercase", append_lowercase); }
KernelPtr uppercase_kernel() { return case_kernel("uppercase", append_uppercase); }

KernelPtr trim_kernel() {
  return row_kernel("trim", [](Row row) { return row.refer(trim(row.text(0))); });
}

KernelPtr length_kernel() {
  return row_kernel("length",
                    [](Row row) { return static_cast<std::int64_t>(count_characters(row.text(0))); });
}

KernelPtr substring_kernel() {
  return row_kernel("substring", [](Row row) -> std::optional<Text> {
    const auto start = row.get<std::int64_t>(1);
    const auto length = row.get<std::int64_t>(2);
    if (start < 1 || length < 0) return std::nullopt;
    const std::string_view tail = drop_characters(row.text(0), static_cast<std::size_t>(start - 1));
    return row.refer(
        tail.substr(0, tail.size() - drop_characters(tail, static_cast<std::size_t>(length)).size()));
  });
}

KernelPtr concat_kernel() {
  return row_kernel("concat", [](Row row) {
    count_joining(row, 1);
    std::string& out = row.buffer();
    for (std::size_t arg = 0; arg < row.size(); ++arg) out += row.text(arg);
    return row.store(out);
  });
}

KernelPtr compare_kernel() {
  return row_kernel(
      "compare", [](Row row) { return std::clamp<std::int32_t>(row.text(0).compare(row.text(1)), -1, 1); });
}

KernelPtr json_array_kernel() {
  return row_kernel("json-array", [](Row row) {
    count_joining(row, 2);
    std::string& out = row.buffer() = "[";
    for (std::size_t arg = 0; arg < row.size(); arg += 2) {
      if (row.get<Bool>(arg + 1) == 0) continue;
      if (out.size() > 1) out += ',';
      out += row.text(arg);
    }
    return row.store(out += ']');
  });
}

KernelPtr json_string_kernel() {
  return row_kernel("json-string", [](Row row) {
    std::string& out = row.buffer() = "";
    append_json_string(row.text(0), out);
    count_growth(row, row.text(0).size(), out.size());
    return row.store(out);
  });
}

KernelPtr search_kernel(const Regex& pattern) {
  const auto search = [pattern](Row row) {
    return static_cast<Bool>(pattern.search(row.text(0), row.call.workspace));
  };
  return regex_kernel("regex-search", search, pattern);
}

KernelPtr rewrite_kernel(const std::vector<Rewrite>& rewrites, bool repeat) {
  const auto apply = [rewrites, repeat](Row row) { return rewrite(row, rewrites, repeat); };
  return regex_kernel("regex-rewrite", apply, rewrites, repeat);
}

KernelPtr dynamic_search_kernel() {
  return regex_kernel("regex-compile-and-search", [](Row row) {
    return static_cast<Bool>(Regex(row.text(1)).search(row.text(0), row.call.workspace));
  });
}

KernelPtr dynamic_rewrite_kernel() {
  return regex_kernel("regex-compile-and-rewrite", [](Row row) {
    const Regex pattern(row.text(1));
    const Rewrite only{pattern, pattern.parse_replacement(row.text(2))};
    return rewrite(row, {&only, 1}, false);
  });
}

}  // namespace pmmlc::runtime
