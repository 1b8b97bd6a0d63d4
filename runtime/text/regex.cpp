#include "runtime/text/regex.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <map>

#include <fmt/format.h>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "runtime/text/unicode.h"

namespace pmmlc::runtime {
namespace {

constexpr std::uint32_t kMaxGroups = 99;
constexpr std::ptrdiff_t kMaxGroupsWithReferences = 250;
constexpr std::uint32_t kHeapKibibytes = 256U << 10U;
/// PCRE2 counts steps afresh from each place in a text. If one takes more than this and more than its share,
/// the whole text's are counted instead.
constexpr std::uint32_t kCheapStepsPerPlace = 2'000;
constexpr std::uint32_t kMaxStepsPerPlace = 10'000'000;
constexpr std::size_t kMaxCountedSteps = 100'000'000;
constexpr std::size_t kMaxReplacedBytes = std::size_t{64} << 20U;
constexpr std::size_t kJitStackBytes = std::size_t{8} << 20U;

/// What one thread needs to run any pattern.
struct Matcher {
  Matcher() {
    std::uint32_t has_jit = 0;
    pcre2_config(PCRE2_CONFIG_JIT, &has_jit);
    if (!data || !context || (has_jit != 0 && !stack)) throw std::bad_alloc();

    // Without PCRE2's JIT, backtracking takes heap in place of that stack.
    pcre2_set_heap_limit(context.get(), kHeapKibibytes);
    pcre2_jit_stack_assign(context.get(), nullptr, stack.get());
  }

  std::shared_ptr<pcre2_match_data> data{pcre2_match_data_create(kMaxGroups + 1, nullptr),
                                         pcre2_match_data_free};
  std::shared_ptr<pcre2_match_context> context{pcre2_match_context_create(nullptr), pcre2_match_context_free};
  std::shared_ptr<pcre2_jit_stack> stack{
      pcre2_jit_stack_create(std::size_t{32} << 10U, kJitStackBytes, nullptr), pcre2_jit_stack_free};
};

/// Rewrites the parts of Java's syntax that PCRE2 rejects or reads otherwise.
class Translator {
 public:
  explicit Translator(std::string_view pattern) : rest_(pattern) {
    while (!rest_.empty()) step();
  }

  std::string translated;
  bool unicode_classes = false;

 private:
  void copy(std::size_t count) {
    count = std::min(count, rest_.size());
    translated += rest_.substr(0, count);
    rest_.remove_prefix(count);
  }

  void step() {
    if (rest_.starts_with("\\Q")) {
      copy(std::min(rest_.find("\\E"), rest_.size()) + 2);
    } else if (rest_.starts_with("\\p{") || rest_.starts_with("\\P{")) {
      property();
    } else if (rest_.starts_with("\\u") && rest_.size() >= 6) {
      translated += fmt::format("\\x{{{}}}", rest_.substr(2, 4));
      rest_.remove_prefix(6);
    } else if (rest_[0] == '\\') {
      copy(2);
    } else if (in_class_) {
      if (rest_.starts_with("&&") || rest_[0] == '[')
        throw PatternError("nested or intersected character classes", true);
      in_class_ = rest_[0] != ']';
      copy(1);
    } else if (rest_.starts_with("(?")) {
      flags();
    } else {
      in_class_ = rest_[0] == '[';
      copy(1);
      if (in_class_ && rest_.starts_with('^')) copy(1);
      if (in_class_ && rest_.starts_with(']')) copy(1);
    }
  }

  /// PCRE2 has an option in place of Java's U (Unicode classes). Exporters copy u from Python, where it means
  /// the same.
  void flags() {
    copy(2);
    for (; !rest_.empty() && std::string_view("idmsuxU-").find(rest_[0]) != std::string_view::npos;
         rest_.remove_prefix(1)) {
      unicode_classes |= rest_[0] == 'U' || rest_[0] == 'u';
      if (rest_[0] != 'u' && rest_[0] != 'U' && rest_[0] != 'd') translated += rest_[0];
    }
  }

  void property() {
    static const std::map<std::string_view, std::string_view> kPosix = {
        {"Lower", "lower"}, {"Upper", "upper"}, {"ASCII", "ascii"},  {"Alpha", "alpha"}, {"Digit", "digit"},
        {"Alnum", "alnum"}, {"Punct", "punct"}, {"Graph", "graph"},  {"Print", "print"}, {"Blank", "blank"},
        {"Cntrl", "cntrl"}, {"Space", "space"}, {"XDigit", "xdigit"}};
    const std::size_t close = std::min(rest_.find('}'), rest_.size() - 1);
    std::string_view name = rest_.substr(3, close - 3);
    if (const auto posix = kPosix.find(name); posix != kPosix.end()) {
      const std::string item = fmt::format("[:{}{}:]", rest_[1] == 'P' ? "^" : "", posix->second);
      translated += in_class_ ? item : "[" + item + "]";
    } else {
      if (name.starts_with("Is")) name.remove_prefix(2);
      translated += fmt::format("\\{}{{{}}}", rest_[1], name);
    }
    rest_.remove_prefix(close + 1);
  }

  std::string_view rest_;
  bool in_class_ = false;
};

std::size_t jit_size(const pcre2_code* code) {
  std::size_t size = 0;
  pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &size);
  return size;
}

int count_step(pcre2_callout_block* /*where*/, void* steps) {
  return ++*static_cast<std::size_t*>(steps) > kMaxCountedSteps ? PCRE2_ERROR_CALLOUT : 0;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether `text` starts as a back-reference or a call of a group does.
bool starts_with_reference(std::string_view text) {
  const auto follows = [&](std::string_view start, std::string_view letters) {
    return text.size() > start.size() && text.starts_with(start) &&
           (is_digit(text[start.size()]) || letters.find(text[start.size()]) != std::string_view::npos);
  };
  return follows("\\", "gk") || follows("(?", "+&R") || follows("(?-", "") || follows("(?P", "=>");
}

/// PCRE2 limits how deeply groups nest, but its compiler also recurses through references, from group to
/// group.
void limit_references(std::string_view pattern) {
  if (std::ranges::count(pattern, '(') <= kMaxGroupsWithReferences) return;
  for (; !pattern.empty(); pattern.remove_prefix(1)) {
    if (starts_with_reference(pattern))
      throw PatternError(
          fmt::format("it refers to groups, and has more than the limit of {}", kMaxGroupsWithReferences));
  }
}

}  // namespace

struct Regex::Counting {
  /// Set once, with no lock that a fork could leave held.
  std::atomic<const Regex*> copy = nullptr;
  std::unique_ptr<const Regex> owner;
};

Regex::Regex(std::string_view pattern, bool ignore_case) : Regex(pattern, ignore_case, false) {
  counting_ = std::make_shared<Counting>();
}

Regex::Regex(std::string_view pattern, bool ignore_case, bool counts_steps)
    : pattern_(pattern), ignores_case_(ignore_case) {
  const Translator translator(pattern);
  limit_references(translator.translated);
  const std::uint32_t options = PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C | (ignore_case ? PCRE2_CASELESS : 0) |
                                (translator.unicode_classes ? PCRE2_UCP : 0) |
                                (counts_steps ? PCRE2_AUTO_CALLOUT : 0);
  int error = 0;
  PCRE2_SIZE offset = 0;
  code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(translator.translated.c_str()),
                            translator.translated.size(), options, &error, &offset, nullptr),
              pcre2_code_free);
  if (!code_) {
    if (error == PCRE2_ERROR_HEAP_FAILED) throw std::bad_alloc();
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(error, message.data(), message.size());
    throw PatternError(reinterpret_cast<const char*>(message.data()),
                       error == PCRE2_ERROR_UNKNOWN_UNICODE_PROPERTY);
  }
  // Where PCRE2's own JIT is not available, matching interprets the pattern instead.
  is_native_ = pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE) == 0 && jit_size(code_.get()) > 0;
  std::uint32_t groups = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &groups);
  groups_ = std::min(groups, kMaxGroups);
  std::uint32_t all_options = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_ALLOPTIONS, &all_options);
  is_anchored_ = (all_options & PCRE2_ANCHORED) != 0;
}

const Regex& Regex::counting_copy() const {
  const Regex* copy = counting_->copy;
  if (copy != nullptr) return *copy;
  auto made = std::make_unique<Regex>();
  try {
    *made = Regex(pattern_, ignores_case_, true);
  } catch (const PatternError&) {
    *made = Regex(pattern_, ignores_case_, false);
  }
  if (counting_->copy.compare_exchange_strong(copy, made.get())) counting_->owner = std::move(made);
  return *counting_->copy;
}

std::string Regex::quote(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (std::string_view("\\^$.|?*+()[]{}").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

Regex::Replacement Regex::parse_replacement(std::string_view text) const {
  Replacement replacement{{{}}};
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool has_next = i + 1 < text.size();
    if (text[i] == '$' && has_next && is_digit(text[i + 1])) {
      auto group = static_cast<std::size_t>(text[++i] - '0');
      if (group > groups_) throw PatternError(fmt::format("the pattern has no group {}", group));
      // A further digit belongs to the reference only if such a group exists.
      while (i + 1 < text.size() && is_digit(text[i + 1]) &&
             group * 10 + static_cast<std::size_t>(text[i + 1] - '0') <= groups_) {
        group = group * 10 + static_cast<std::size_t>(text[++i] - '0');
      }
      replacement.pieces.back().group = group;
      replacement.pieces.emplace_back();
    } else if (text.substr(i).starts_with("${")) {
      throw PatternError("named groups in a replacement", true);
    } else {
      if (has_next && (text[i] == '\\' || text.substr(i).starts_with("$$"))) ++i;
      replacement.pieces.back().literal += text[i];
    }
  }
  return replacement;
}

template <class Visitor>
void Regex::for_each_match(std::string_view text, Workspace& workspace, const Visitor& visitor) const {
  // PCRE2's own tolerance of invalid UTF-8 makes \S miss valid characters in 10.42, and its check is per
  // match.
  if (find_invalid_utf8(text)) throw Failure{};
  const auto& matcher = workspace.local<Matcher>();
  const auto* subject = reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
  const Regex* regex = this;
  std::size_t steps = 0;
  const auto uncounted = static_cast<std::uint32_t>(std::clamp<std::size_t>(
      kMaxCountedSteps / (is_anchored_ ? 1 : text.size() + 1), kCheapStepsPerPlace, kMaxStepsPerPlace));
  const auto match = [&](std::size_t start) {
    pcre2_set_match_limit(matcher.context.get(), regex == this ? uncounted : kMaxStepsPerPlace);
    pcre2_set_callout(matcher.context.get(), count_step, &steps);
    return (regex->is_native_ ? pcre2_jit_match : pcre2_match)(regex->code_.get(), subject, text.size(),
                                                               start, PCRE2_NO_UTF_CHECK, matcher.data.get(),
                                                               matcher.context.get());
  };
  for (std::size_t start = 0; start <= text.size();) {
    int found = match(start);
    if (found == PCRE2_ERROR_MATCHLIMIT && regex == this && uncounted < kMaxStepsPerPlace) {
      regex = &counting_copy();
      found = match(start);
    }
    if (found == PCRE2_ERROR_NOMATCH) return;
    if (found == PCRE2_ERROR_NOMEMORY) throw std::bad_alloc();
    if (found < 0) throw Failure{};
    const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(matcher.data.get());
    if (!visitor(bounds)) return;
    start = bounds[1];
    if (bounds[0] == bounds[1])
      start = start == text.size() ? start + 1 : text.size() - drop_characters(text.substr(start), 1).size();
  }
}

bool Regex::search(std::string_view text, Workspace& workspace) const {
  bool found = false;
  for_each_match(text, workspace, [&](const PCRE2_SIZE*) {
    found = true;
    return false;
  });
  return found;
}

void Regex::find_all(std::string_view text, std::vector<std::string_view>& matches,
                     Workspace& workspace) const {
  for_each_match(text, workspace, [&](const PCRE2_SIZE* bounds) {
    matches.push_back(text.substr(bounds[0], bounds[1] - bounds[0]));
    return true;
  });
}

void Regex::replace_all(std::string_view text, const Replacement& replacement, std::string& out,
                        Workspace& workspace) const {
  const auto append = [&](std::string_view part) {
    if (out.size() + part.size() > kMaxReplacedBytes) throw Failure{};
    out += part;
  };
  std::size_t copied = 0;
  for_each_match(text, workspace, [&](const PCRE2_SIZE* bounds) {
    append(text.substr(copied, bounds[0] - copied));
    for (const auto& [literal, group] : replacement.pieces) {
      append(literal);
      if (!group || bounds[2 * *group] == PCRE2_UNSET) continue;
      append(text.substr(bounds[2 * *group], bounds[2 * *group + 1] - bounds[2 * *group]));
    }
    copied = bounds[1];
    return true;
  });
  append(text.substr(copied));
}

}  // namespace pmmlc::runtime
