#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "pmmlc/api.h"

namespace pmmlc {

/// The type of a field. Dates and times cross the API as ISO 8601 text.
enum class DataType : std::uint8_t { String, Integer, Float, Double, Boolean, Date, Time, DateTime };

/// The type's name as PMML spells it.
PMMLC_API std::string_view to_string(DataType type);

/// ASCII's unit separator, which no PMML document can hold.
inline constexpr char kItemSeparator = '\x1F';

/// An input or output of a model.
struct Field {
  enum class Role : std::uint8_t {
    Value,
    /// Each row holds any number of items of the field's type, as text joined by kItemSeparator. As an
    /// output, a JSON array.
    List,
    Horizon,  ///< How many steps ahead a time series is forecast, from 1.
  };

  std::string name;
  DataType type = DataType::Double;
  /// False for an input whose whole column may be left out, such as a target read only for residuals.
  bool required = true;
  /// Inputs: the valid values that the document lists. Outputs: the possible labels, where known.
  std::vector<std::string> categories;
  /// Inputs: every text that the model compares the field with as text, in sorted order.
  std::vector<std::string> known_texts;
  Role role = Role::Value;
  /// Inputs: whether the model takes an invalid value for missing, or replaces it, and so scores any text.
  bool replaces_invalid = false;
};

/// "value", "list" or "horizon".
PMMLC_API std::string_view to_string(Field::Role role);

}  // namespace pmmlc
