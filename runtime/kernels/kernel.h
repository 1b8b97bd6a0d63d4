#pragma once

#include <any>
#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmmlc/options.h"
#include "runtime/data/arena.h"
#include "runtime/ir/types.h"

namespace pmmlc::runtime {

/// Columns of more than one row are padded to a multiple of this, so that SIMD loops need no remainder.
inline constexpr std::size_t kRowGranule = 64;
inline constexpr std::size_t kDefaultBlockRows = 256;

constexpr std::size_t padded(std::size_t rows) {
  return rows == 1 ? 1 : (rows + kRowGranule - 1) / kRowGranule * kRowGranule;
}

/// The memory that kernels may use on one thread.
class Workspace {
 public:
  Simd simd = Simd::Portable;
  Arena scratch;  ///< Lasts for one kernel call.
  Arena texts;    ///< Lasts for one block of rows.

  /// How much longer the block's long texts have been made; see strings.cpp.
  std::size_t text_growth = 0;

  void start_block() {
    texts.reset();
    text_growth = 0;
  }

  /// This thread's own T, made on first use.
  template <class T>
  T& local() {
    for (std::any& held : locals_) {
      if (T* found = std::any_cast<T>(&held)) return *found;
    }
    return locals_.emplace_back().emplace<T>();
  }

 private:
  std::deque<std::any> locals_;
};

/// The columns of one kernel call. Each has room for padded(rows) values; the padding holds anything.
struct KernelCall {
  std::span<const void* const> args;
  std::span<void* const> results;
  std::size_t rows;
  Workspace& workspace;

  template <class T>
  const T* arg(std::size_t index) const {
    return static_cast<const T*>(args[index]);
  }
  template <class T>
  T* result(std::size_t index = 0) const {
    return static_cast<T*>(results[index]);
  }
};

/// A coarse op that both engines call. Like any op it is pure and total, and a row's result does not depend
/// on the other rows, unless it is sequential.
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual std::string_view name() const = 0;
  virtual std::string detail() const { return {}; }
  virtual std::size_t preferred_rows() const { return kDefaultBlockRows; }
  /// Whether it remembers earlier rows in the workspace, and so must see every row, in order.
  virtual bool is_sequential() const { return false; }
  virtual void run(const KernelCall& call) const = 0;
  /// A tuple of what its factory was given, from which runtime/image makes it again.
  virtual std::any arguments() const { return {}; }

  const std::vector<Type>& result_types() const { return result_types_; }

 protected:
  explicit Kernel(std::vector<Type> result_types) : result_types_(std::move(result_types)) {}

  /// Returns the index of the new result.
  std::size_t add_result(Type type) {
    result_types_.push_back(type);
    return result_types_.size() - 1;
  }

 private:
  std::vector<Type> result_types_;
};

}  // namespace pmmlc::runtime
