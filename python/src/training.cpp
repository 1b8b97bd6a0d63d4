#include "python/src/training.h"

#include <algorithm>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/src/columns.h"
#include "python/src/long_call.h"
#include "src/io/output_file.h"
#include "src/train/options.h"

namespace pmmlc::python {
namespace {

using Path = std::filesystem::path;

/// The caller keeps the columns alive.
Data data_in(const std::vector<std::string>& names, const std::vector<const HeldColumn*>& columns) {
  Data data{.rows = columns.empty() ? 0 : columns[0]->rows};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i]->rows != data.rows) throw nb::value_error("the columns differ in length");
    data.columns.push_back({names.at(i), columns[i]->column});
  }
  return data;
}

template <class T>
bool read_option(nb::handle value, T& option) {
  if (nb::try_cast(value, option)) return true;
  // One item stands for a list of one.
  return nb::try_cast(nb::make_tuple(value), option);
}

TrainOptions options_from(const std::string& kind, const nb::dict& given) {
  TrainOptions options{.kind = kind};
  const auto list = trainer::option_list();
  for (const auto& item : given) {
    const auto keyword = nb::cast<std::string>(item.first);
    std::string name = keyword;
    std::ranges::replace(name, '_', '-');
    const auto info = std::ranges::find(list, name, &trainer::OptionInfo::name);
    if (info == list.end()) throw nb::type_error(("train() has no option '" + keyword + "'").c_str());
    if (!std::visit([&](auto member) { return read_option(item.second, options.*member); }, info->member))
      throw nb::type_error(("the option '" + keyword + "' can't take a value of that type").c_str());
  }
  return options;
}

std::vector<std::string> train_model(const std::string& kind, const Data& data, const nb::dict& given) {
  const TrainOptions options = options_from(kind, given);
  const LongCall unlocked;
  const Trained trained = train(data, options);
  return {to_text(trained), to_json(trained), to_html(trained), trained.pmml};
}

std::vector<std::string> evaluate_models(const std::vector<Path>& models, const Data& data,
                                         const std::string& target, const std::string& positive,
                                         const std::string& weight, double cutoff, double power,
                                         const std::optional<Data>& stability) {
  const LongCall unlocked;
  const Evaluation evaluation = evaluate(models, data, {target, positive, weight, cutoff, power, stability});
  return {to_text(evaluation), to_json(evaluation), to_html(evaluation)};
}

}  // namespace

void bind_training(nb::module_& module) {
  nb::class_<Data>(module, "Data")
      .def_static("file",
                  [](const Path& path, bool decimal_comma, const std::string& encoding) {
                    return Data{.path = path, .decimal_comma = decimal_comma, .encoding = encoding};
                  })
      .def_static("columns", data_in, nb::keep_alive<0, 2>());
  module.def("train", train_model);
  module.def("evaluate", evaluate_models, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg().none());
  module.def("write_file", [](const Path& path, const std::string& text) {
    const LongCall unlocked;
    io::OutputFile(path).write_whole(text);
  });
}

}  // namespace pmmlc::python
