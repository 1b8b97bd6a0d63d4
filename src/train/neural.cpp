// A multilayer perceptron, fitted by Adam.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <Eigen/Core>

#include "src/train/terms.h"

namespace pmmlc::trainer {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Activation = spec::NeuralNetwork::Activation;

/// Stops after so many epochs, and at least so many steps, without a better validation loss.
constexpr std::size_t kPatientEpochs = 10;
constexpr std::size_t kPatientSteps = 300;
constexpr std::size_t kFewestRows = 20;

/// A row for each neuron, and a column for each input and then for the bias.
using Layers = std::vector<MatrixXd>;

class Network {
 public:
  Network(Problem& problem, const spec::Matrix& points) : problem_(problem), points_(points) {
    std::vector<std::size_t> widths = problem.options.hidden;
    widths.push_back(std::max<std::size_t>(problem.classes(), 1));
    auto inputs = static_cast<Index>(points.columns);
    for (const std::size_t width : widths) {
      MatrixXd& layer = layers_.emplace_back(static_cast<Index>(width), inputs + 1);
      const double bound = std::sqrt(6 / static_cast<double>(inputs + layer.rows()));
      std::generate_n(layer.data(), layer.size(),
                      [&] { return std::uniform_real_distribution(-bound, bound)(problem.random); });
      momenta_.emplace_back(MatrixXd::Zero(layer.rows(), layer.cols()));
      inputs = layer.rows();
    }
    energies_ = momenta_;
    values_.resize(layers_.size() + 1);
    const auto rows = static_cast<double>(problem.rows());
    row_weight_ = std::reduce(problem.weights.begin(), problem.weights.end()) / rows;
    if (problem.classes() > 0) return;
    mean_ = std::reduce(problem.outcomes.begin(), problem.outcomes.end()) / rows;
    double squares = 0;
    for (const double outcome : problem.outcomes) squares += (outcome - mean_) * (outcome - mean_);
    deviation_ = std::sqrt(squares / rows);
  }

  std::vector<spec::NeuralNetwork::Layer> fit() {
    std::vector<std::size_t> kept;
    std::vector<std::size_t> held;
    const std::vector<std::size_t> folds = problem_.folds(10);
    for (std::size_t row = 0; row < folds.size(); ++row) (folds[row] == 5 ? held : kept).push_back(row);
    const std::size_t batch = std::clamp<std::size_t>(kept.size() / 20, 16, 256);
    const std::size_t patience = std::max(kPatientEpochs, kPatientSteps * batch / kept.size());
    Layers best;
    double least = std::numeric_limits<double>::infinity();
    std::size_t best_epoch = 0;
    for (std::size_t epoch = 1; epoch <= best_epoch + patience; ++epoch) {
      if (epoch > problem_.options.max_iterations.value_or(500)) {
        problem_.note("The network had not converged by its last epoch; raise --max-iterations.");
        break;
      }
      problem_.report_progress(fmt::format("epoch {}", epoch));
      std::ranges::shuffle(kept, problem_.random);
      for (std::size_t first = 0; first < kept.size(); first += batch)
        learn(std::span(kept).subspan(first, std::min(batch, kept.size() - first)));
      const double loss = forward(held);
      if (!std::isfinite(loss))
        problem_.table.fail("no-convergence",
                            "the network diverged; lower --learning-rate, or scale the inputs");
      if (loss > least - 1e-5) continue;
      least = loss;
      best = layers_;
      best_epoch = epoch;
    }
    problem_.result.statistics = {{"epochs", static_cast<double>(best_epoch)}, {"validation_loss", least}};
    return written(best);
  }

 private:
  /// Returns the mean loss, and leaves its slope in place of the outputs.
  double forward(std::span<const std::size_t> rows) {
    const Index count = std::ssize(rows);
    values_[0].setOnes(static_cast<Index>(points_.columns) + 1, count);
    for (Index i = 0; i < count; ++i)
      std::copy_n(&points_.values[rows[i] * points_.columns], points_.columns, &values_[0](0, i));
    for (std::size_t k = 0; k < layers_.size(); ++k) {
      const MatrixXd sums = layers_[k] * values_[k];
      if (k + 1 == layers_.size()) {
        values_[k + 1] = sums;
      } else {
        values_[k + 1].setOnes(sums.rows() + 1, count);
        values_[k + 1].topRows(sums.rows()) = sums.cwiseMax(0.0);
      }
    }
    double loss = 0;
    for (Index i = 0; i < count; ++i) {
      auto output = values_.back().col(i);
      const double outcome = problem_.outcomes[rows[i]];
      const double weight = problem_.weights[rows[i]] / row_weight_ / static_cast<double>(count);
      if (problem_.classes() == 0) {
        output[0] -= (outcome - mean_) / deviation_;
        loss += weight * output[0] * output[0] / 2;
      } else {
        const auto actual = static_cast<Index>(outcome);
        output.array() -= output.maxCoeff();
        loss -= weight * output[actual];
        for (double& value : output) value = std::exp(value);
        const double sum = output.sum();
        loss += weight * std::log(sum);
        output /= sum;
        output[actual] -= 1;
      }
      output *= weight;
    }
    return loss;
  }

  void learn(std::span<const std::size_t> rows) {
    runtime::check_interruption();
    forward(rows);
    steps_ += 1;
    const double rate =
        problem_.options.learning_rate * std::sqrt(1 - std::pow(0.999, steps_)) / (1 - std::pow(0.9, steps_));
    const double decay = problem_.options.ridge / row_weight_ / static_cast<double>(problem_.rows());
    MatrixXd slope = values_.back();
    for (std::size_t k = layers_.size(); k-- > 0;) {
      const Index inputs = layers_[k].cols() - 1;
      MatrixXd gradient = slope * values_[k].transpose();
      gradient.leftCols(inputs) += decay * layers_[k].leftCols(inputs);
      if (k > 0) {
        const MatrixXd back = layers_[k].transpose() * slope;
        slope = (values_[k].topRows(inputs).array() > 0).select(back.topRows(inputs), 0);
      }
      momenta_[k] = 0.9 * momenta_[k] + 0.1 * gradient;
      energies_[k] = 0.999 * energies_[k] + 0.001 * gradient.cwiseAbs2();
      layers_[k].array() -= rate * momenta_[k].array() / (energies_[k].array().sqrt() + 1e-8);
    }
  }

  std::vector<spec::NeuralNetwork::Layer> written(Layers& layers) const {
    layers.back() *= deviation_;
    layers.back().rightCols(1).array() += mean_;
    std::vector<spec::NeuralNetwork::Layer> result;
    for (const MatrixXd& layer : layers) {
      result.push_back({spec::Matrix::from(layer.leftCols(layer.cols() - 1)),
                        spec::Matrix::from(layer.rightCols(1)).values, Activation::Rectifier});
    }
    result.back().activation = problem_.classes() > 0 ? Activation::Softmax : Activation::Identity;
    return result;
  }

  Problem& problem_;
  const spec::Matrix& points_;
  Layers layers_;
  Layers momenta_;
  Layers energies_;
  /// What goes into each layer, and comes out of the last: a column for each row.
  std::vector<MatrixXd> values_;
  double steps_ = 0;
  double row_weight_ = 1;
  /// A number is learnt in standard units.
  double mean_ = 0;
  double deviation_ = 1;
};

}  // namespace

void fit_neural(Problem& problem) {
  if (problem.rows() < kFewestRows)
    problem.table.fail("too-few-rows", fmt::format("{} rows are too few for a network, which needs {}",
                                                   problem.rows(), kFewestRows));
  const Points points = scaled_points(problem);
  problem.result.model.body = spec::NeuralNetwork{points.fields, Network(problem, points.values).fit()};
}

}  // namespace pmmlc::trainer
