// JSON Lines: an object on each line.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "pmmlc/error.h"
#include "runtime/data/scalar_text.h"
#include "runtime/text/unicode.h"
#include "src/table/field_cells.h"
#include "src/table/json_parser.h"
#include "src/table/source.h"

namespace pmmlc::table {
namespace {

/// For each key, the positions among the wanted names that it fills.
using Slots = std::map<std::string, std::vector<std::size_t>, std::less<>>;

/// Calls `visitor` with the values and number of each line that is not blank, while it returns true. Returns
/// the number of lines. Throws CsvFault.
std::size_t for_each_object(std::string& text, JsonParser& parser, runtime::Arena& memory,
                            const auto& visitor) {
  const std::size_t size = text.size();
  text.append(JsonParser::kPadding, ' ');
  std::size_t line = 0;
  for (std::string_view rest(text.data(), size); !rest.empty(); ++line) {
    const std::string_view json = runtime::trim(runtime::take_until(rest, '\n'));
    if (json.empty()) continue;
    if (const std::string_view why = parser.parse_object(json, memory); !why.empty()) {
      if (runtime::find_invalid_utf8(json) || json.find('\0') != std::string_view::npos)
        throw CsvFault{line, "encoding", kNotUtf8};
      throw CsvFault{line, "bad-json", fmt::format("the line is not a JSON object: {}", why)};
    }
    if (!visitor(parser.values(), line)) break;
  }
  return line;
}

class JsonlRows final : public RowReader {
 public:
  JsonlRows(const Slots& slots, std::span<const Field> inputs, std::size_t width)
      : RowReader(width - inputs.size()), slots_(slots), inputs_(inputs), filled_(width) {
    for (const Field& input : inputs) styles_.emplace_back(input, false);
  }

  std::optional<CsvFault> read(std::string& piece) override {
    cells_.clear();
    kept_.clear();
    row_lines_.clear();
    memory_.reset();
    std::optional<CsvFault> fault;
    try {
      line_count_ = for_each_object(piece, parser_, memory_, [&](const auto& values, std::size_t line) {
        add_row(values, line);
        return true;
      });
    } catch (const CsvFault& found) {
      fault = found;
    }
    columns_.assign(inputs_.size(), Column());
    for (std::size_t i = 0; i < inputs_.size() && size() > 0; ++i)
      columns_[i] = Column(&cells_[i], inputs_.size());
    return fault;
  }

 private:
  /// Most lines have their keys in the order of the line before.
  std::span<const std::size_t> slots_of(std::string_view key, std::size_t position) {
    if (position < last_keys_.size() && last_keys_[position].first == key) return last_keys_[position].second;
    last_keys_.resize(std::max(last_keys_.size(), position + 1));
    const auto found = slots_.find(key);
    last_keys_[position].first = key;
    return last_keys_[position].second =
               found == slots_.end() ? std::span<const std::size_t>() : found->second;
  }

  void add_row(const std::vector<JsonValue>& values, std::size_t line) {
    cells_.resize(cells_.size() + inputs_.size());
    kept_.resize(kept_.size() + kept_count_);
    std::ranges::fill(filled_, 0);
    for (std::size_t position = 0; position < values.size(); ++position) {
      const JsonValue& value = values[position];
      for (const std::size_t slot : slots_of(value.key, position)) {
        if (filled_[slot]++ != 0)
          throw CsvFault{line, "bad-json", fmt::format("the key '{}' is given twice", value.key)};
        if (value.kind == JsonValue::Kind::Nested) check_nested(value, slot, line);
        if (slot < inputs_.size()) {
          if (value.kind == JsonValue::Kind::String) styles_[slot].check_style(value.text, line);
          cells_[size() * inputs_.size() + slot] = value.cell(inputs_[slot].type);
        } else {
          kept_[size() * kept_count_ + slot - inputs_.size()] = {value.text, value.json};
        }
      }
    }
    row_lines_.push_back(line);
  }

  void check_nested(const JsonValue& value, std::size_t slot, std::size_t line) {
    if (slot >= inputs_.size() && !parser_.is_valid(value.json))
      throw CsvFault{line, "bad-json", fmt::format("the value of '{}' is not valid JSON", value.key)};
    if (slot < inputs_.size() && inputs_[slot].role != Field::Role::List) {
      throw CsvFault{line, "bad-value",
                     fmt::format("field '{}' is an {}, but must be a single value", inputs_[slot].name,
                                 value.json.starts_with('[') ? "array" : "object")};
    }
  }

  const Slots& slots_;
  std::span<const Field> inputs_;
  std::vector<FieldCells> styles_;
  JsonParser parser_;
  runtime::Arena memory_;
  std::vector<Cell> cells_;
  std::vector<std::uint8_t> filled_;
  std::vector<std::pair<std::string, std::span<const std::size_t>>> last_keys_;
};

/// The keys of the objects near the start, up to where all of `names` have been seen; nothing if there is no
/// object.
std::optional<std::vector<std::string>> first_keys(InputFile& file, const std::vector<std::string>& names) {
  std::string start(file.peek());
  if (!file.is_at_end()) start.resize(start.rfind('\n') + 1);
  std::optional<std::set<std::string>> keys;
  JsonParser parser;
  runtime::Arena memory;
  try {
    for_each_object(start, parser, memory, [&](const std::vector<JsonValue>& values, std::size_t) {
      if (!keys) keys.emplace();
      const std::size_t known = keys->size();
      for (const JsonValue& value : values) keys->emplace(value.key);
      return keys->size() == known ||
             !std::ranges::all_of(names, [&](const std::string& name) { return keys->contains(name); });
    });
  } catch (const CsvFault& fault) {
    throw Error(Error::Kind::Invalid, fault.code, fault.message, file.name(), fault.line + 1);
  }
  if (!keys) return std::nullopt;
  return std::vector(keys->begin(), keys->end());
}

class JsonlSource final : public Source {
 public:
  JsonlSource(InputFile& input, const WantedColumns& wanted)
      : inputs_(wanted.inputs), names_(wanted.names()) {
    file = &input;
    input.skip_byte_order_mark();
    const std::vector<std::string> keys = first_keys(input, names_).value_or(names_);
    const runtime::ColumnMatches found = wanted.find(keys, "key", "key", input.name(), 1);
    for (std::size_t slot = 0; slot < names_.size(); ++slot) {
      slots_[names_[slot]].push_back(slot);
      const std::optional<std::size_t>& key = found[slot];
      if (key && keys[*key] != names_[slot]) slots_[keys[*key]].push_back(slot);
    }
  }

  std::unique_ptr<RowReader> make_reader() const override {
    return std::make_unique<JsonlRows>(slots_, inputs_, names_.size());
  }
  bool next_piece(std::string& piece, std::size_t wanted_bytes) override {
    return file->next_lines(piece, wanted_bytes);
  }

 private:
  std::span<const Field> inputs_;
  std::vector<std::string> names_;
  Slots slots_;
};

}  // namespace

std::unique_ptr<Source> jsonl_source(InputFile& file, const WantedColumns& wanted) {
  return std::make_unique<JsonlSource>(file, wanted);
}

}  // namespace pmmlc::table
