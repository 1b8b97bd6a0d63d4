#include "runtime/kernels/lists.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "runtime/data/input_reader.h"
#include "runtime/data/json_text.h"
#include "runtime/data/list_text.h"
#include "runtime/exec/interpreter.h"
#include "runtime/image/image.h"

namespace pmmlc::runtime {
namespace {

/// One thread's means of running a program, whose rows are the items of another's.
class ItemRunner {
 public:
  ItemRunner(const Plan& plan, Simd simd)
      : program_(plan.program),
        reader_(plan.program),
        frame_(plan, kDefaultBlockRows, workspace_),
        executable_(make_interpreter(plan, simd)) {
    workspace_.simd = simd;
  }

  void run(const KernelCall& call, Format format) {
    split(call);
    auto* sites = call.result<std::int32_t>(1);
    std::fill_n(sites, call.rows, 0);
    const Output& output = program_.outputs[0];
    for (std::size_t row = 0, item = 0; row < call.rows; ++row) {
      std::string& list = Row{call, row}.buffer();
      for (; item < ends_[row]; ++item) {
        const std::size_t lane = item % kDefaultBlockRows;
        if (lane == 0) run_block(item);
        if (sites[row] == 0) sites[row] = frame_.column<std::int32_t>(program_.refusal)[lane];
        if (frame_.column<Bool>(output.missing)[lane] != 0 || sites[row] != 0) continue;
        visit_type(format.storage(), [&]<class T>(T) {
          list += format_scalar(format, to_bits(frame_.column<T>(output.data)[lane]));
        });
        list += kItemSeparator;
      }
      call.result<Text>()[row] = call.workspace.texts.text(list);
    }
  }

 private:
  void split(const KernelCall& call) {
    items_.clear();
    ends_.clear();
    for (std::size_t row = 0; row < call.rows; ++row) {
      std::string_view list = Row{call, row}.text(0);
      for (auto count = std::ranges::count(list, kItemSeparator); count >= 0; --count)
        items_.push_back(take_until(list, kItemSeparator));
      ends_.push_back(items_.size());
    }
    // A single row would need a frame of its own.
    if (items_.size() % kDefaultBlockRows == 1) items_.emplace_back();
  }

  void run_block(std::size_t first) {
    const std::size_t count = std::min(items_.size() - first, kDefaultBlockRows);
    const Column column(items_.data());
    workspace_.start_block();
    reader_.read_block({&column, 1}, first, count, frame_);
    executable_->run(frame_, count);
  }

  const Program& program_;
  InputReader reader_;
  Workspace workspace_;
  Frame frame_;
  std::unique_ptr<Executable> executable_;
  std::vector<std::string_view> items_;
  std::vector<std::size_t> ends_;
};

class MapItems final : public Kernel {
 public:
  MapItems(const std::string& program, Format format)
      : Kernel({Type::Text, Type::I32}),
        saved_(program),
        plan_(load_programs(program).at(0)),
        format_(format) {}

  std::string_view name() const override { return "map-items"; }
  std::any arguments() const override { return std::tuple(saved_, format_); }

  void run(const KernelCall& call) const override {
    auto& runner =
        call.workspace.local<std::unordered_map<const Kernel*, std::shared_ptr<ItemRunner>>>()[this];
    if (!runner) runner = std::make_shared<ItemRunner>(plan_, call.workspace.simd);
    runner->run(call, format_);
  }

 private:
  std::string saved_;
  Plan plan_;
  Format format_;
};

double number_in(std::string_view item, Format format) {
  const auto bits = parse_scalar(format, item);
  if (!bits) return NAN;
  return visit_type(format.storage(), [&]<class T>(T) -> double {
    if constexpr (std::is_pointer_v<T>) {
      return NAN;
    } else {
      return static_cast<double>(from_bits<T>(*bits));
    }
  });
}

}  // namespace

KernelPtr map_items_kernel(const std::string& program, Format format) {
  return std::make_shared<MapItems>(program, format);
}

KernelPtr count_items_kernel() {
  return row_kernel("count-items", [](Row row) {
    std::int64_t count = 0;
    for_each_item(row.text(0), [&](std::string_view) { ++count; });
    return count;
  });
}

KernelPtr summarize_items_kernel(Summary summary, Format format) {
  const auto summary_of = [summary, format](Row row) {
    auto& numbers = row.call.workspace.local<std::vector<double>>();
    numbers.clear();
    for_each_item(row.text(0), [&](std::string_view item) { numbers.push_back(number_in(item, format)); });
    return numbers.empty() ? std::nullopt : std::optional(summarize(summary, numbers));
  };
  return row_kernel("summarize-items", summary_of, summary, format);
}

KernelPtr items_to_json_kernel(Format format) {
  const auto append =
      result_storage(format.public_type()) == Type::Text ? append_json_string : append_json_number;
  const auto to_json = [append](Row row) {
    auto& items = row.call.workspace.local<std::vector<std::string_view>>();
    items.clear();
    for_each_item(row.text(0), [&](std::string_view item) { items.push_back(item); });
    std::string& json = row.buffer();
    append_json_array(items, json, [&](std::string_view item) { append(item, json); });
    return row.store(json);
  };
  return row_kernel("items-to-json", to_json, format);
}

}  // namespace pmmlc::runtime
