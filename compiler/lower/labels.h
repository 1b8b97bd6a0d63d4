#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace pmmlc::compiler {

/// A list of names, such as a model's classes, that is quick to search and to copy however long it is.
class Labels {
 public:
  Labels() = default;
  Labels(std::vector<std::string> labels);  // NOLINT(google-explicit-constructor)

  const std::vector<std::string>& all() const;
  auto begin() const { return all().begin(); }
  auto end() const { return all().end(); }
  std::size_t size() const { return all().size(); }
  bool empty() const { return all().empty(); }
  const std::string& operator[](std::size_t position) const { return all()[position]; }
  bool operator==(const Labels& other) const { return list_ == other.list_ || all() == other.all(); }

  /// The first position of `label`.
  std::optional<std::size_t> find(const std::string& label) const;
  /// The same, after appending it if it is new.
  std::size_t add(const std::string& label);

 private:
  struct List {
    std::vector<std::string> labels;
    /// Empty while the labels are few.
    std::unordered_map<std::string, std::size_t> positions;

    void append(std::string label);
  };

  /// Copies share it until one of them changes.
  std::shared_ptr<List> list_;
};

}  // namespace pmmlc::compiler
