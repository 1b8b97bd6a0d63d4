find_package(Eigen3 REQUIRED)
find_package(EXPAT REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)

add_library(pmmlc_compiler STATIC
  document/check.cpp
  document/check_attributes.cpp
  document/check_children.cpp
  document/collections.cpp
  document/content_model.cpp
  document/document.cpp
  document/element.cpp
  document/findings.cpp
  document/grammar.cpp
  document/locator.cpp
  document/source.cpp
  document/transcoder.cpp
  document/well_formed.cpp
  ir/builder.cpp
  ir/expr.cpp
  jit.cpp
  lower/advice/bins.cpp
  lower/advice/probabilities.cpp
  lower/advice/reachability.cpp
  lower/advice/unread.cpp
  lower/context.cpp
  lower/deep_stack.cpp
  lower/expressions/aggregate.cpp
  lower/expressions/apply.cpp
  lower/expressions/arithmetic_builtins.cpp
  lower/expressions/expression.cpp
  lower/expressions/lag.cpp
  lower/expressions/logic_builtins.cpp
  lower/expressions/mappings.cpp
  lower/expressions/predicate.cpp
  lower/expressions/summaries.cpp
  lower/expressions/text_builtins.cpp
  lower/expressions/text_index.cpp
  lower/fields/field_value.cpp
  lower/fields/lists.cpp
  lower/fields/matching.cpp
  lower/fields/mining_schema.cpp
  lower/fields/scope.cpp
  lower/labels.cpp
  lower/lower.cpp
  lower/model.cpp
  lower/models/anomaly_detection.cpp
  lower/models/association.cpp
  lower/models/association_items.cpp
  lower/models/baseline.cpp
  lower/models/baseline_hazard.cpp
  lower/models/bayesian_network.cpp
  lower/models/bayesian_network/elimination.cpp
  lower/models/bayesian_network/network.cpp
  lower/models/clustering.cpp
  lower/models/comparison.cpp
  lower/models/decision_graph.cpp
  lower/models/densities.cpp
  lower/models/design_matrix.cpp
  lower/models/ensemble.cpp
  lower/models/families.cpp
  lower/models/gaussian_process.cpp
  lower/models/general_regression.cpp
  lower/models/mining_model.cpp
  lower/models/naive_bayes.cpp
  lower/models/nearest_neighbors.cpp
  lower/models/neural_network.cpp
  lower/models/regression.cpp
  lower/models/rule_set.cpp
  lower/models/scorecard.cpp
  lower/models/support_vectors.cpp
  lower/models/text_model.cpp
  lower/models/time_series.cpp
  lower/models/time_series/arima.cpp
  lower/models/time_series/garch.cpp
  lower/models/time_series/horizon.cpp
  lower/models/time_series/reading.cpp
  lower/models/time_series/recurrence.cpp
  lower/models/time_series/regressors.cpp
  lower/models/time_series/season_replay.cpp
  lower/models/time_series/smoothing.cpp
  lower/models/time_series/state_space.cpp
  lower/models/training_instances.cpp
  lower/models/tree.cpp
  lower/models/tree_nodes.cpp
  lower/models/tree_paths.cpp
  lower/numeric.cpp
  lower/results/output.cpp
  lower/results/prediction.cpp
  lower/results/targets.cpp
  passes/assume_complete.cpp
  passes/build_forests.cpp
  passes/dead_code.cpp
  passes/fold_tables.cpp
  passes/inline_trees.cpp
  passes/passes.cpp
  passes/rewriter.cpp)
pmmlc_expose_folder(pmmlc_compiler compiler PUBLIC)
pmmlc_embed(pmmlc_compiler schemas/pmml.grammar)
set_source_files_properties(jit.cpp PROPERTIES COMPILE_DEFINITIONS PMMLC_BIN_TO_LIB="${PMMLC_BIN_TO_LIB}")
target_link_libraries(pmmlc_compiler PUBLIC pmmlc_runtime pugixml::pugixml Threads::Threads
  PRIVATE Eigen3::Eigen EXPAT::EXPAT ZLIB::ZLIB ${CMAKE_DL_LIBS})

if(PMMLC_JIT)
  add_subdirectory(codegen)
endif()
