#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pmmlc::importer {

/// A value from XGBoost's JSON or UBJSON. Its reals are floats. Arrays of numbers are kept compact, and the
/// ones that hold training statistics are not kept.
struct JsonValue {
  /// Its name in the object that holds it.
  std::string key;
  std::string text;
  /// A number or an array of them is one or the other of these: read already, or still in the file's bytes.
  std::vector<double> unpacked;
  std::string_view packed;
  char packed_marker = 0;
  /// The members of an object, or the items of any other array.
  std::vector<JsonValue> items;

  /// Integers are exact up to 2^53.
  std::vector<double> numbers() const;
  const JsonValue* find(std::string_view name) const;
  /// A member that is not there is a Malformed.
  const JsonValue& operator[](std::string_view name) const;
};

/// A fault in a library's model file.
struct Malformed {
  std::string message;
  std::size_t line = 0;
  bool unsupported = false;
  bool is_past_limit = false;
};

inline constexpr std::size_t kMaxJsonDepth = 32;

/// Whether the member is of no use in converting.
bool is_unwanted(std::string_view key);

/// These throw Malformed. XGBoost writes NaN and Infinity into its JSON, so those are read too.
JsonValue read_json(std::string& text);
/// The result points into `bytes`.
JsonValue read_ubjson(std::string_view bytes);

}  // namespace pmmlc::importer
