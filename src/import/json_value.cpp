#include "src/import/json_value.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include <fmt/format.h>
#include <simdjson.h>

#include "runtime/data/scalar_text.h"

namespace pmmlc::importer {
namespace {

namespace ondemand = simdjson::ondemand;

/// From the token's own text, so that a float is rounded once.
double read_number(std::string_view token) {
  token = runtime::trim(token);
  if (token == "true" || token == "false") return token == "true" ? 1 : 0;
  // Strict JSON writers put it for NaN.
  if (token == "null") return NAN;
  const bool is_whole = std::ranges::all_of(token, [](char c) { return c == '-' || (c >= '0' && c <= '9'); });
  const std::optional<double> number =
      is_whole ? runtime::parse_double(token) : std::optional<double>(runtime::parse_float(token));
  if (!number) throw Malformed{fmt::format("'{}' is not a JSON value", token.substr(0, 40))};
  return *number;
}

bool is_number(std::string_view token) {
  return token.empty() || (token[0] != '{' && token[0] != '[' && token[0] != '"');
}

class Reader {
 public:
  explicit Reader(std::string& text)
      : unescaped_(std::make_unique_for_overwrite<std::uint8_t[]>(text.size() + simdjson::SIMDJSON_PADDING)) {
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    ondemand::document document =
        parser_.iterate(simdjson::padded_string_view(text.c_str(), text.size(), text.capacity()));
    read(document.get_value().value(), root, 0);
  }

  JsonValue root;

 private:
  /// Into memory of our own, as simdjson does not check that it got any. The next call overwrites it.
  std::string_view unescape(ondemand::raw_json_string raw) const {
    std::uint8_t* out = unescaped_.get();
    return parser_.unescape(raw, out).value();
  }

  void read(ondemand::value source, JsonValue& value, std::size_t depth) const {
    if (depth > kMaxJsonDepth) throw Malformed{"it is nested too deeply"};
    const std::string_view token = source.raw_json_token();
    if (is_number(token)) {
      value.unpacked.push_back(read_number(token));
    } else if (token[0] == '"') {
      value.text = unescape(source.get_raw_json_string().value());
    } else if (token[0] == '{') {
      for (auto field : source.get_object()) {
        const std::string_view key = unescape(field.key().value());
        if (!is_unwanted(key))
          read(field.value().value(), value.items.emplace_back(JsonValue{std::string(key)}), depth + 1);
      }
    } else {
      for (auto item : source.get_array())
        read(item.value(), is_number(item.raw_json_token().value()) ? value : value.items.emplace_back(),
             depth + 1);
    }
  }

  ondemand::parser parser_;
  std::unique_ptr<std::uint8_t[]> unescaped_;
};

}  // namespace

const JsonValue* JsonValue::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &JsonValue::key);
  return found == items.end() ? nullptr : &*found;
}

const JsonValue& JsonValue::operator[](std::string_view name) const {
  const JsonValue* member = find(name);
  if (member == nullptr) throw Malformed{fmt::format("it has no \"{}\"", name)};
  return *member;
}

bool is_unwanted(std::string_view key) {
  return key == "loss_changes" || key == "sum_hessian" || key == "parents";
}

JsonValue read_json(std::string& text) {
  try {
    return Reader(text).root;
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    throw Malformed{fmt::format("its JSON is damaged or cut short ({})", error.what())};
  }
}

}  // namespace pmmlc::importer
