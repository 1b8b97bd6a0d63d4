// The kernel that runs any number of trees over shared features.
//
// Each feature is first replaced by a key: a number by its rank among that feature's thresholds, a category
// by a dense code. Every tree then runs by one of two methods, which find the same outcome:
//   - sweep (sweep.cpp), for batches through trees of up to 1,500 splits;
//   - walk (walk.cpp), for larger trees, for few rows, and for rows that leave a tree by a third exit.
// Sums take their trees in order, so they have the bits that a chain of Add ops would have.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/ir/program.h"
#include "runtime/kernels/row_kernel.h"

namespace pmmlc::runtime {

struct ForestSpec {
  /// Each takes Tree::kOperandsPerFeature arguments.
  struct Feature {
    Type type = Type::F64;
    bool may_be_missing = true;
    bool may_fail = true;
  };

  /// Adds `values[outcome]` to a result, which starts at zero.
  struct Term {
    std::size_t result = 0;
    std::shared_ptr<const Table> values;
  };

  struct Member {
    std::shared_ptr<const Tree> tree;
    /// By the tree's own numbering: an index into the forest's features.
    std::vector<std::uint32_t> features;
    std::vector<Term> terms;
    /// The I32 result that receives the outcome itself.
    std::optional<std::size_t> outcome_result;
  };

  std::vector<Feature> features;
  std::vector<Member> members;
  std::vector<Type> results;
};

/// Named "forest-sweep" if every tree can be swept, else "forest-walk".
/// Keeping the spec takes more memory than the kernel itself, and only saving the program needs it.
KernelPtr forest_kernel(const ForestSpec& spec, bool keep_spec);

}  // namespace pmmlc::runtime
