#include "runtime/forest/keys.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "runtime/exec/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/forest/keys.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pmmlc::runtime::forest::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// From the position of a group in one level of the search tree to the position of a group in the next.
template <class T>
HWY_INLINE Key descend(const T* level, Key group, T value) {
  const hn::CappedTag<T, kFanOut> d;
  const T* pivots = level + std::size_t{group} * kFanOut;
  std::size_t position = std::size_t{group} * kFanOut;
  for (std::size_t i = 0; i < kFanOut; i += hn::Lanes(d))
    position += hn::CountTrue(d, hn::Lt(hn::LoadU(d, pivots + i), hn::Set(d, value)));
  return static_cast<Key>(position);
}

template <class T>
HWY_INLINE T ordered(T value) {
  return value < std::numeric_limits<T>::infinity() ? value : std::numeric_limits<T>::infinity();
}

/// Every row meets the same pivots at the root, so that level is vectorised across rows.
template <class T>
void search_root(const T* pivots, std::size_t count, const T* values, std::size_t rows, T* searchable,
                 Key* keys) {
  constexpr std::size_t kVectors = 4;
  const hn::ScalableTag<T> d;
  const hn::RebindToUnsigned<decltype(d)> counts;
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t row = 0; row < padded(rows); ++row) searchable[row] = ordered(values[row]);
  for (std::size_t row = 0; row < rows; row += kVectors * lanes) {
    hn::Vec<decltype(counts)> below[kVectors];
    for (auto& total : below) total = hn::Zero(counts);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t v = 0; v < kVectors; ++v) {
        const auto passed = hn::Lt(hn::Set(d, pivots[i]), hn::LoadU(d, searchable + row + v * lanes));
        below[v] = hn::Sub(below[v], hn::BitCast(counts, hn::VecFromMask(d, passed)));
      }
    }
    for (std::size_t v = 0; v < kVectors; ++v) {
      const hn::Rebind<Key, decltype(d)> narrow;
      if constexpr (sizeof(T) == sizeof(Key)) {
        hn::StoreU(below[v], narrow, keys + row + v * lanes);
      } else {
        hn::StoreU(hn::TruncateTo(narrow, below[v]), narrow, keys + row + v * lanes);
      }
    }
  }
}

template <class T>
HWY_INLINE void rank(const Tables& tables, const KeyColumn& column, const KernelCall& call, void* spare,
                     Key* keys) {
  const T* pivots = tables.pivots<T>();
  const T* values = call.arg<T>(column.first_arg);
  if (call.rows == 1) {
    Key key = 0;
    for (const std::uint32_t level : column.levels) key = descend(pivots + level, key, ordered(*values));
    *keys = key;
    return;
  }
  T* searchable = static_cast<T*>(spare);
  const std::size_t rows = call.rows;
  // Comparing with every threshold is quicker, up to about this many.
  if (column.thresholds <= 6 * hn::Lanes(hn::ScalableTag<T>())) {
    search_root(pivots + column.levels.back(), column.thresholds, values, rows, searchable, keys);
    return;
  }
  search_root(pivots + column.levels[0], column.root_pivots, values, rows, searchable, keys);
  for (const std::uint32_t level : std::span(column.levels).subspan(1)) {
    for (std::size_t row = 0; row < rows; ++row)
      keys[row] = descend(pivots + level, keys[row], searchable[row]);
  }
}

HWY_INLINE void recode(const KeyColumn& column, const KernelCall& call, Key* HWY_RESTRICT keys) {
  const auto* codes = call.arg<std::uint32_t>(column.first_arg);
  if (column.key_of_code.empty()) {
    for (std::size_t row = 0; row < padded(call.rows); ++row)
      keys[row] = column.key_of(static_cast<std::int32_t>(codes[row]));
    return;
  }
  const std::size_t last = column.key_of_code.size() - 1;
  for (std::size_t row = 0; row < padded(call.rows); ++row)
    keys[row] = column.key_of_code[std::min<std::size_t>(codes[row], last)];
}

/// Returns whether any row is flagged.
HWY_INLINE bool overwrite(const Bool* HWY_RESTRICT flags, std::size_t rows, Key special,
                          Key* HWY_RESTRICT keys) {
  if (rows == 1 ? *flags == 0 : std::memchr(flags, 1, rows) == nullptr) return false;
  for (std::size_t row = 0; row < rows; ++row) keys[row] = flags[row] != 0 ? special : keys[row];
  return true;
}

void fill_keys(const Tables& tables, const KernelCall& call, Keys& keys) {
  void* spare = call.workspace.scratch.array<double>(padded(call.rows));
  for (std::size_t index = 1; index < tables.columns.size(); ++index) {
    const KeyColumn& column = tables.columns[index];
    Key* out = keys.column(index);
    switch (column.feature.type) {
      case Type::F32: rank<float>(tables, column, call, spare, out); break;
      case Type::F64: rank<double>(tables, column, call, spare, out); break;
      default: recode(column, call, out); break;
    }
    if (column.feature.may_be_missing)
      keys.any_special |= overwrite(call.arg<Bool>(column.first_arg + 1), call.rows, kMissingKey, out);
    if (column.feature.may_fail)
      keys.any_failed |= overwrite(call.arg<Bool>(column.first_arg + 2), call.rows, kFailedKey, out);
  }
  keys.any_special |= keys.any_failed;
}

}  // namespace
}  // namespace pmmlc::runtime::forest::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pmmlc::runtime::forest {

Keys compute_keys(const Tables& tables, const KernelCall& call) {
  // An extra cache line keeps the keys of one row out of the same cache set.
  Keys keys{.stride = call.rows == 1 ? 1 : padded(call.rows) + 16, .rows = call.rows};
  keys.data = call.workspace.scratch.array<Key>(keys.stride * tables.columns.size());
  std::fill_n(keys.data, keys.stride, 0);
  PMMLC_FOR_TARGET(call.workspace.simd, fill_keys)(tables, call, keys);
  return keys;
}

}  // namespace pmmlc::runtime::forest
#endif
