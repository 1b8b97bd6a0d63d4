find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)

# Scoring, in C++ and C. It can't see the compiler, because compiled models carry it.
add_library(pmmlc_scoring STATIC
  api/compiled_model.cpp
  api/model.cpp
  api/results.cpp
  api/worker.cpp
  api/worker_pool.cpp
  arrow/arrow_column.cpp
  arrow/export_arrow.cpp
  arrow/score_arrow.cpp
  c/scoring.cpp)
pmmlc_expose_folder(pmmlc_scoring src PUBLIC)
target_link_libraries(pmmlc_scoring PUBLIC pmmlc_runtime Threads::Threads)

# The rest of the library: all that reads or writes a file.
add_library(pmmlc_tools STATIC
  c/loading.cpp
  convert/convert.cpp
  convert/source_edits.cpp
  convert/verification.cpp
  convert/versions.cpp
  dataset/classes.cpp
  dataset/load.cpp
  dataset/parallel.cpp
  dataset/series_builder.cpp
  dataset/table.cpp
  evaluate/assess.cpp
  evaluate/evaluate.cpp
  evaluate/json.cpp
  evaluate/metrics.cpp
  evaluate/subject.cpp
  evaluate/summary.cpp
  export/derived_fields.cpp
  export/distances.cpp
  export/document_writer.cpp
  export/export.cpp
  export/linear.cpp
  export/naive_bayes.cpp
  export/neural_network.cpp
  export/scorecard.cpp
  export/scores.cpp
  export/trees.cpp
  export/xml_writer.cpp
  import/boosters.cpp
  import/json_value.cpp
  import/lightgbm.cpp
  import/lightgbm_text.cpp
  import/ubjson.cpp
  import/xgboost.cpp
  io/output_file.cpp
  load/load.cpp
  load/verify.cpp
  report/html.cpp
  report/svg.cpp
  report/text.cpp
  table/blank_source.cpp
  table/csv_cells.cpp
  table/csv_escaping.cpp
  table/csv_layout.cpp
  table/csv_rows.cpp
  table/csv_source.cpp
  table/csv_tokenizer.cpp
  table/csv_writer.cpp
  table/field_cells.cpp
  table/grouper.cpp
  table/input_file.cpp
  table/json_parser.cpp
  table/jsonl_source.cpp
  table/jsonl_writer.cpp
  table/list_cells.cpp
  table/pipeline.cpp
  table/result_writer.cpp
  table/wanted_columns.cpp
  train/binning.cpp
  train/block_products.cpp
  train/characteristic.cpp
  train/distances.cpp
  train/family.cpp
  train/likelihood.cpp
  train/naive_bayes.cpp
  train/neural.cpp
  train/newton.cpp
  train/options.cpp
  train/problem.cpp
  train/quantize.cpp
  train/regression.cpp
  train/scorecard.cpp
  train/screening.cpp
  train/stepwise.cpp
  train/summary.cpp
  train/terms.cpp
  train/train.cpp
  train/tree.cpp
  train/tree_growth.cpp
  validate/probe.cpp
  validate/validate.cpp)

find_package(Boost REQUIRED)
target_include_directories(pmmlc_tools SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
target_link_libraries(pmmlc_tools
  PUBLIC pmmlc_scoring pmmlc_compiler
  PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json simdjson::simdjson ZLIB::ZLIB)
if(PMMLC_JIT)
  add_dependencies(pmmlc_tools pmmlc_jit)
endif()

# The libraries that users link. They show only include/.
set(objects pmmlc_tools pmmlc_scoring pmmlc_compiler pmmlc_runtime)
list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
add_library(pmmlc SHARED ${objects})
add_library(pmmlc_static STATIC ${objects})
foreach(library pmmlc pmmlc_static)
  add_library(pmmlc::${library} ALIAS ${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME pmmlc)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(${library} PUBLIC cxx_std_20)
  target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:pmmlc_tools>)
endforeach()
set_target_properties(pmmlc PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(pmmlc PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_executable(pmmlc_cli
  aot/c_header.cpp
  aot/link.cpp
  cli/commands.cpp
  cli/compile.cpp
  cli/convert.cpp
  cli/inspect.cpp
  cli/main.cpp
  cli/progress.cpp
  cli/score.cpp
  cli/signals.cpp
  cli/train.cpp
  cli/usage.cpp
  cli/validate.cpp)
pmmlc_embed(pmmlc_cli include/pmmlc/c_scoring.h)
set_target_properties(pmmlc_cli PROPERTIES OUTPUT_NAME pmmlc)
target_link_libraries(pmmlc_cli PRIVATE pmmlc_tools CLI11::CLI11 nlohmann_json::nlohmann_json)

if(PMMLC_JIT AND NOT PMMLC_CHECKED)
  include(../cmake/standalone_runtime.cmake)
  add_dependencies(pmmlc_cli pmmlc_standalone)
endif()
