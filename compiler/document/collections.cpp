#include "compiler/document/collections.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "compiler/document/document.h"
#include "compiler/document/temporarily.h"
#include "runtime/data/scalar_text.h"

namespace pmmlc::compiler {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

bool is_better_cell(pugi::xml_node candidate, std::string_view column, bool has_one) {
  return candidate.name() == column || (!has_one && local_name(candidate.name()) == local_name(column));
}

double item_number(Element owner, std::string_view item) {
  const auto number = runtime::parse_double(item);
  if (number && !std::isnan(*number)) return *number;
  const bool is_typed = owner.is("Indices") || owner.is("REAL-Entries");
  owner.fail(is_typed && !number ? Code("not-a-number") : Code("bad-array"),
             not_a_number(fmt::format("each item of {}", owner.name()), "a number", item));
}

std::vector<double> numbers_in(Element list) {
  std::vector<double> numbers;
  for (const std::string& item : array_items(list)) numbers.push_back(item_number(list, item));
  return numbers;
}

std::size_t checked_size(Element owner, double size) {
  if (size < 0) owner.fail("out-of-range", "a size must not be negative");
  if (size > static_cast<double>(kMaxCells))
    owner.fail("limit", fmt::format("{} is larger than the limit of {} cells", owner.name(), kMaxCells));
  return static_cast<std::size_t>(size);
}

/// From 1 in the document, and from 0 here.
std::size_t checked_index(Element owner, double index, std::size_t size) {
  if (index < 1 || index > static_cast<double>(size) || index != std::floor(index))
    owner.fail("wrong-size", fmt::format("the index {} is not one of 1 to {}", index, size));
  return static_cast<std::size_t>(index) - 1;
}

std::vector<double> sparse_numbers(Element array, std::optional<std::size_t> size) {
  const std::vector<double> indices = numbers_in(array.child("Indices"));
  const std::vector<double> entries = numbers_in(array.child("REAL-Entries"));
  if (indices.size() != entries.size())
    array.fail("wrong-size",
               fmt::format("there are {} indices but {} entries", indices.size(), entries.size()));
  const double last = indices.empty() ? 0 : std::ranges::max(indices);
  const double least = size ? static_cast<double>(*size) : last;
  const double length = array.find_number("n").value_or(least);
  if (size && length != least)
    array.fail("wrong-size", fmt::format("the array has {} items, but the model needs {}", length, *size));
  std::vector<double> numbers(checked_size(array, length), array.number("defaultValue"));
  for (std::size_t i = 0; i < indices.size(); ++i)
    numbers[checked_index(array, indices[i], numbers.size())] = entries[i];
  return numbers;
}

struct Cell {
  Element source;
  double row;
  double column;
  double value;
};

/// Also checks that the Arrays make up the shape that the matrix's kind says.
std::vector<Cell> written_cells(Element matrix) {
  std::vector<Cell> cells;
  for (const Element cell : matrix.children("MatCell"))
    cells.push_back({cell, cell.number("row"), cell.number("col"), item_number(cell, cell.content())});
  const std::string_view kind = matrix.choice("kind");
  std::size_t row = 0;
  std::size_t width = 0;
  for (const Element array : matrix.children("Array")) {
    const std::vector<double> numbers = numbers_in(array);
    if (++row == 1) width = numbers.size();
    const std::size_t wanted = kind == "symmetric" && width == 1 ? row : width;
    if (kind == "diagonal" && row > 1) array.fail("wrong-size", "a diagonal Matrix has one Array");
    if (numbers.size() != wanted)
      array.fail("wrong-size",
                 fmt::format("this row of the Matrix has {} items, not {}", numbers.size(), wanted));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const auto column = static_cast<double>(i + 1);
      cells.push_back({array, kind == "diagonal" ? column : static_cast<double>(row), column, numbers[i]});
    }
  }
  return cells;
}

/// With no cells yet.
Matrix<double> checked_shape(Element matrix, const std::vector<Cell>& cells, std::optional<std::size_t> rows,
                             std::optional<std::size_t> columns) {
  const bool is_dense = !cells.empty() && cells[0].source.is("Array");
  const bool is_square = matrix.choice("kind") != "any";
  const auto extent = [&](std::string_view attribute, double Cell::* index,
                          std::optional<std::size_t> needed) {
    double written = 0;
    for (const Cell& cell : cells)
      written = std::max(written, is_square ? std::max(cell.row, cell.column) : cell.*index);
    const auto declared = matrix.find_number(attribute);
    if (is_dense && declared && declared != written)
      matrix.warn("wrong-count", fmt::format("{} is {}, but there are {}", attribute, *declared, written),
                  matrix.text(attribute));
    const double size =
        is_dense ? written : declared.value_or(needed ? static_cast<double>(*needed) : written);
    if (needed && size != static_cast<double>(*needed)) {
      matrix.fail("wrong-size", fmt::format("the Matrix has {} {}, but the model needs {}", size,
                                            index == &Cell::row ? "rows" : "columns", *needed));
    }
    return checked_size(matrix, size);
  };
  Matrix<double> result{extent("nbRows", &Cell::row, rows), extent("nbCols", &Cell::column, columns)};
  if (is_square && result.rows != result.columns)
    matrix.fail("wrong-size", "a Matrix of this kind must be square");
  checked_size(matrix, static_cast<double>(result.rows) * static_cast<double>(result.columns));
  for (const Cell& cell : cells) {
    checked_index(cell.source, cell.row, result.rows);
    checked_index(cell.source, cell.column, result.columns);
  }
  return result;
}

}  // namespace

std::vector<std::string> array_items(Element array) {
  const std::string content = array.content();
  std::vector<std::string> items;
  for (std::string_view rest = runtime::trim(content); !rest.empty(); rest = runtime::trim(rest)) {
    if (rest[0] != '"') {
      const auto* end =
          std::ranges::find_if(rest, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
      rest.remove_prefix(items.emplace_back(rest.begin(), end).size());
      continue;
    }
    std::string& item = items.emplace_back();
    std::size_t at = 1;
    for (; at < rest.size() && rest[at] != '"'; ++at) {
      if (rest.substr(at).starts_with("\\\"")) ++at;
      item += rest[at];
    }
    if (at == rest.size()) array.fail("bad-array", "a quoted item in the Array is not closed");
    rest.remove_prefix(at + 1);
  }
  if (const auto length = runtime::parse_integer(array.find("n").value_or(""));
      length && length != std::ssize(items)) {
    array.warn("array-length",
               fmt::format("the Array has {} items, not n=\"{}\"; the items are used", items.size(), *length),
               array.text("n"));
  }
  return items;
}

std::vector<double> array_numbers(Element array, std::optional<std::size_t> size) {
  if (array.is("REAL-SparseArray")) return sparse_numbers(array, size);
  std::vector<double> numbers = numbers_in(array);
  if (array && size && numbers.size() != size)
    array.fail("wrong-size",
               fmt::format("the Array has {} items, but the model needs {}", numbers.size(), *size));
  return numbers;
}

Matrix<double> read_matrix(Element matrix, std::optional<std::size_t> rows,
                           std::optional<std::size_t> columns) {
  const std::vector<Cell> cells = written_cells(matrix);
  const bool is_square = matrix.choice("kind") != "any";
  Matrix<double> result = checked_shape(matrix, cells, rows, columns);
  result.cells.assign(result.rows * result.columns, matrix.find_number("offDiagDefault").value_or(0));
  for (std::size_t i = 0; i < std::min(result.rows, result.columns); ++i)
    result.at(i, i) = matrix.find_number("diagDefault").value_or(0);
  for (const Cell& cell : cells) {
    const auto down = static_cast<std::size_t>(cell.row) - 1;
    const auto across = static_cast<std::size_t>(cell.column) - 1;
    result.at(down, across) = cell.value;
    if (is_square) result.at(across, down) = cell.value;
  }
  return result;
}

void check_described_sizes(Element element) {
  const Temporarily aside(element.document().findings().is_aside, true);
  try {
    if (element.is("Array")) array_items(element);
    // The cells of this one are words.
    if (element.is("Matrix") && !element.parent().is("CorrelationMethods"))
      checked_shape(element, written_cells(element), {}, {});
  } catch (const Abandoned&) {
    return;
  }
}

std::vector<Element> table_rows(Element owner) {
  if (const Element locator = owner.child("TableLocator")) locator.unsupported("TableLocator");
  return owner.child("InlineTable").children("row");
}

TableColumns::TableColumns(std::vector<std::string_view> names) : names_(std::move(names)) {
  for (std::size_t i = 0; i < names_.size(); ++i) by_local_name_.emplace(local_name(names_[i]), i);
}

std::vector<Element> TableColumns::cells(Element row) const {
  std::vector<Element> found(names_.size());
  for (const pugi::xml_node cell : row.node().children()) {
    for (auto [column, end] = by_local_name_.equal_range(local_name(cell.name())); column != end; ++column) {
      if (Element& own = found[column->second];
          is_better_cell(cell, names_[column->second], static_cast<bool>(own)))
        own = Element(&row.document(), cell);
    }
  }
  return found;
}

std::optional<std::string> table_cell(Element row, std::string_view column) {
  pugi::xml_node cell;
  for (const pugi::xml_node candidate : row.node().children()) {
    if (is_better_cell(candidate, column, !cell.empty())) cell = candidate;
  }
  return cell ? std::optional(Element(&row.document(), cell).content()) : std::nullopt;
}

}  // namespace pmmlc::compiler
