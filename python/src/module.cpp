// pmmlc._core, whose types are in _core.pyi. The package's own modules choose among these by the kind of
// data.
#include <array>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "compiler/document/source.h"
#include "pmmlc/validate.h"
#include "python/src/long_call.h"
#include "python/src/model.h"
#include "python/src/training.h"
#include "runtime/data/column_names.h"
#include "src/convert/convert.h"

namespace pmmlc::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const Diagnostic& fault = error.diagnostic();
    const nb::object type =
        nb::module_::import_("pmmlc._errors")
            .attr(error.kind() == Error::Kind::Unsupported ? "UnsupportedError" : "Error");
    const nb::object raised = type(to_python(fault.file.empty() ? fault.message : error.what()), fault.code,
                                   to_python(fault.file), fault.line, fault.column);
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

Options options_from(std::string_view engine, unsigned threads, bool all_outputs,
                     const std::string& model_name, bool verify) {
  for (const Engine known : {Engine::Auto, Engine::Interpreter, Engine::Jit}) {
    if (engine == to_string(known))
      return {.engine = known,
              .threads = threads,
              .all_outputs = all_outputs,
              .model_name = model_name,
              .verify = verify};
  }
  throw nb::value_error("engine must be 'auto', 'interpreter' or 'jit'");
}

nb::list describe(std::span<const Field> fields) {
  nb::list list;
  for (const Field& field : fields)
    list.append(nb::make_tuple(field.name, to_string(field.type), field.required, field.categories,
                               to_string(field.role)));
  return list;
}

std::vector<std::string> warnings_of(const HeldModel& held) {
  std::vector<std::string> warnings;
  for (const Diagnostic& warning : held.model().warnings()) warnings.push_back(to_string(warning));
  return warnings;
}

/// (verdict, diagnostics, verified rows) of the file `input`, unless `contents` are given.
nb::tuple validate_source(const std::filesystem::path& input, const std::optional<nb::bytes>& contents,
                          bool strict) {
  const std::string_view text = contents ? std::string_view(contents->c_str(), contents->size()) : "";
  const Validation found = [&] {
    const LongCall unlocked;
    return contents ? validate_text(text, {strict}, input) : validate(input, {strict});
  }();
  nb::list diagnostics;
  for (const Diagnostic& one : found.diagnostics) {
    diagnostics.append(nb::make_tuple(one.severity == Diagnostic::Severity::Error ? "error" : "warning",
                                      one.code, to_python(one.message), to_python(one.file), one.line,
                                      one.column));
  }
  return nb::make_tuple(to_string(found.verdict), diagnostics, found.verified_rows);
}

/// Reads the file `input`, unless `contents` are given.
std::vector<std::string> convert_source(const std::filesystem::path& input,
                                        const std::optional<nb::bytes>& contents,
                                        const std::filesystem::path& output, const std::string& version,
                                        const std::filesystem::path& verify_with, bool strict, bool all_trees,
                                        bool category_codes, const std::vector<std::string>& labels,
                                        const std::string& encoding, bool decimal_comma) {
  std::string text = contents ? std::string(contents->c_str(), contents->size()) : "";
  const LongCall unlocked;
  text = contents ? compiler::unpack_source(std::move(text), input) : compiler::read_source(input);
  io::OutputFile file(output);
  return convert::convert_text(
      std::move(text), input, file,
      {version, verify_with, {all_trees, category_codes, labels}, {strict}, encoding, decimal_comma});
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming,performance-unnecessary-value-param): nanobind's macro.
NB_MODULE(_core, module) {
  import_datetime();
  nb::register_exception_translator(translate);
  // Models that live until exit are not leaks.
  nb::set_leak_warnings(false);
  module.attr("version") = PMMLC_VERSION;
  module.def("convert", convert_source, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  module.def("validate", validate_source, nb::arg(), nb::arg().none(), nb::arg());

  const nb::class_<Options> options(module, "Options");
  module.def("options", options_from);
  bind_training(module);

  nb::class_<HeldColumn>(module, "Column")
      .def_static("numbers", HeldColumn::numbers, nb::arg().noconvert(), nb::arg().none())
      .def_static("instants", HeldColumn::instants)
      .def_static("objects", HeldColumn::objects)
      .def_static("coded", HeldColumn::coded)
      .def_static("arrow", HeldColumn::arrow)
      .def_ro("rows", &HeldColumn::rows);

  nb::class_<ArrowStream>(module, "ArrowStream").def(nb::init<const nb::object&>());

  nb::class_<Scores>(module, "Scores")
      .def_prop_ro("rows", &Scores::rows)
      .def("refusals", &Scores::refusals)
      .def("column", &Scores::column)
      .def(
          "__arrow_c_array__", [](Scores& scores, const nb::object&) { return scores.to_arrow(); },
          nb::arg("requested_schema") = nb::none());

  nb::class_<HeldModel>(module, "Model")
      .def_static("load", HeldModel::load)
      .def_static("parse", HeldModel::parse)
      .def_static("unpack", HeldModel::unpack)
      .def_prop_ro("packed", &HeldModel::packed)
      .def_prop_ro("inputs", [](const HeldModel& held) { return describe(held.model().inputs()); })
      .def_prop_ro("outputs", [](const HeldModel& held) { return describe(held.model().outputs()); })
      .def_prop_ro("engine", [](const HeldModel& held) { return to_string(held.model().engine()); })
      .def_prop_ro("warnings", warnings_of)
      .def("find_inputs",
           [](const HeldModel& held, const std::vector<std::string>& header) {
             return runtime::find_inputs(held.model().inputs(), header);
           })
      .def_prop_ro("is_sequential", [](const HeldModel& held) { return held.model().is_sequential(); })
      .def("new_sequence", &HeldModel::new_sequence)
      .def("list_column",
           [](const HeldModel& held, std::size_t input, const nb::object& values) {
             return HeldColumn::lists(values, held.model(), input);
           })
      .def("score_row", &HeldModel::score_row)
      .def("score_columns", &HeldModel::score_columns, nb::arg().none(), nb::arg())
      .def("score_matrix", &HeldModel::score_matrix, nb::arg().noconvert())
      .def("score_next", &HeldModel::score_next)
      .def("score_nothing", &HeldModel::score_nothing);
}

}  // namespace pmmlc::python
