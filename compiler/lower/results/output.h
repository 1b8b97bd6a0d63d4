#pragma once

#include "compiler/lower/fields/scope.h"
#include "compiler/lower/results/prediction.h"

namespace pmmlc::compiler {

/// The target's column: the predicted value, or for selectAll a JSON array of them.
FieldValue predicted_value(Context& context, const Prediction& prediction, Element where);

/// Adds the model's OutputFields to its result, and to its scope so that later ones can use them.
void lower_output(Scope& scope, Element model, ModelResult& result);

/// An OutputField's rank, from 1.
std::size_t read_rank(Element field);
/// For an OutputField whose feature the model does not have.
[[noreturn]] void fail_unavailable(Element field);

/// For a model that could not be lowered: finds what faults it can in the Output.
void check_output_expressions(Scope& scope, Element output);
/// Binds all the outputs within such a model as broken, so that reading them is no further fault.
void abandon_outputs(Scope& scope, Element model);

}  // namespace pmmlc::compiler
