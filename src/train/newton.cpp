#include "src/train/newton.h"

#include <cmath>
#include <numeric>

#include <Eigen/Cholesky>

namespace pmmlc::trainer {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Ending = GlmFit::Ending;

/// A term of which the others leave less than this share of the variance unexplained is collinear.
constexpr double kLeastPivot = 1e-11;
constexpr int kMostHalvings = 30;
constexpr std::size_t kRowsToSample = 200'000;

/// Whether every predictor gives a possible mean, which nears its limit as the predictor runs off.
bool is_unbounded(const Family& family) {
  return family.link != spec::Link::Identity && family.link != spec::Link::Inverse;
}

std::vector<double> starting_point(const Glm& glm) {
  std::vector<double> start(glm.size());
  if (glm.family.kind == Family::Kind::Multinomial) return start;
  const bool is_rate = glm.family.link == spec::Link::Log && !glm.offsets.empty();
  double sum = 0;
  double weight = 0;
  double offsets = 0;
  for (std::size_t row = 0; row < glm.outcomes.size(); ++row) {
    sum += glm.weights[row] * glm.outcomes[row];
    weight += glm.weights[row] * (is_rate ? std::exp(glm.offsets[row]) : 1);
    if (!is_rate && !glm.offsets.empty()) offsets += glm.weights[row] * glm.offsets[row];
  }
  start[0] = glm.family.predictor(sum / weight) - offsets / weight;
  return start;
}

/// The scale of one row's deviance, which for counts shrinks with them.
double usual_row_deviance(const Glm& glm) {
  const double weight = std::reduce(glm.weights.begin(), glm.weights.end());
  const bool counts = glm.family.link == spec::Link::Log && !glm.family.has_dispersion();
  const double total =
      counts ? std::transform_reduce(glm.weights.begin(), glm.weights.end(), glm.outcomes.begin(), 0.0)
             : weight;
  return std::min(weight, total) / static_cast<double>(glm.weights.size());
}

class Newton {
 public:
  Newton(const Glm& glm, const NewtonOptions& options)
      : glm_(glm),
        options_(options),
        width_(static_cast<Index>(glm.terms) + 1),
        size_(static_cast<Index>(glm.size())),
        penalties_(VectorXd::Zero(size_)),
        row_deviance_(usual_row_deviance(glm)) {
    for (Index i = 0; i < size_ && !options.penalties.empty(); ++i)
      penalties_[i] = i % width_ == 0 ? 0 : options.penalties[i % width_ - 1];
  }

  GlmFit run() {
    fit_.coefficients = options_.start.empty() ? starting_point(glm_) : options_.start;
    fit_.last_step.resize(glm_.size());
    fit_.likelihood = likelihood_at(glm_, fit_.coefficients, fit_.predictors);
    if (std::isfinite(fit_.likelihood.deviance)) {
      find_collinear();
      fit_.ending = iterate();
    }
    return std::move(fit_);
  }

 private:
  Eigen::Map<VectorXd> view(std::vector<double>& values) const { return {values.data(), size_}; }

  MatrixXd curvature() const {
    MatrixXd matrix = Eigen::Map<const MatrixXd>(fit_.likelihood.information.data(), size_, size_);
    matrix.diagonal() += penalties_;
    return matrix;
  }

  /// Cholesky's factoring in the order of the terms, which skips those that add nothing.
  void find_collinear() {
    const MatrixXd gram = curvature();
    MatrixXd factor = MatrixXd::Zero(width_, width_);
    std::vector<Index> kept;
    for (Index j = 0; j < width_; ++j) {
      const Index count = std::ssize(kept);
      const auto lower = factor.topLeftCorner(count, count).triangularView<Eigen::Lower>();
      VectorXd row(count);
      for (Index i = 0; i < count; ++i) row[i] = gram(kept[i], j);
      row = lower.solve(row);
      const double pivot = gram(j, j) - row.squaredNorm();
      if (j == 0 || pivot > kLeastPivot * std::max(gram(j, j), 1e-6 * gram(0, 0))) {
        factor.row(count).head(count) = row;
        factor(count, count) = std::sqrt(pivot);
        kept.push_back(j);
        continue;
      }
      row = lower.transpose().solve(row);
      std::vector<std::size_t>& others = fit_.collinear[j - 1];
      for (Index i = 1; i < count; ++i) {
        if (std::abs(row[i]) > 1e-4) others.push_back(kept[i] - 1);
      }
    }
  }

  double cost() { return fit_.likelihood.deviance + view(fit_.coefficients).cwiseAbs2().dot(penalties_); }

  /// Takes as much of the step as does not make the fit worse.
  bool advance() {
    const double limit =
        cost() + 1e-10 * (std::abs(cost()) + row_deviance_) + 1e-14 * fit_.likelihood.magnitude;
    const VectorXd from = view(fit_.coefficients);
    for (int halvings = 0; halvings < kMostHalvings; ++halvings) {
      view(fit_.coefficients) = from + std::ldexp(1.0, -halvings) * view(fit_.last_step);
      fit_.likelihood = likelihood_at(glm_, fit_.coefficients, fit_.predictors);
      if (cost() <= limit) return true;
    }
    return false;
  }

  Ending iterate() {
    const Family& family = glm_.family;
    const auto rows = static_cast<double>(glm_.outcomes.size());
    const bool can_separate = is_unbounded(family);
    for (int idle_strides = 0;; ++fit_.iterations) {
      if (options_.on_iteration) options_.on_iteration(fit_.iterations + 1);
      MatrixXd matrix = curvature();
      VectorXd slope = view(fit_.likelihood.gradient) - penalties_.cwiseProduct(view(fit_.coefficients));
      for (Index i = 0; i < size_; ++i) {
        if (i % width_ == 0 || !fit_.collinear.contains(i % width_ - 1)) continue;
        matrix.row(i).setZero();
        matrix.col(i).setZero();
        matrix(i, i) = 1;
        slope[i] = 0;
      }
      const Eigen::LLT<MatrixXd> factors(matrix);
      if (factors.info() != Eigen::Success) return idle_strides > 0 ? Ending::Separated : Ending::Stuck;
      view(fit_.last_step) = factors.solve(slope);
      // The squared length of the step, in standard errors times `unit`.
      const double gain = slope.dot(view(fit_.last_step));
      const double unit = family.has_dispersion() ? fit_.likelihood.pearson / rows : row_deviance_;
      if (gain <= 1e-15 * unit + 1e-26 * fit_.likelihood.magnitude) {
        view(fit_.coefficients) += view(fit_.last_step);
        fit_.covariance.resize(glm_.size() * glm_.size());
        Eigen::Map<MatrixXd>(fit_.covariance.data(), size_, size_) =
            factors.solve(MatrixXd::Identity(size_, size_));
        return Ending::Converged;
      }
      if (fit_.iterations == options_.max_iterations) return Ending::OutOfIterations;
      if (!advance()) return Ending::Stuck;
      // Where the likelihood has no maximum, predictors keep striding outwards for next to no gain.
      idle_strides =
          can_separate && gain < 1e-5 * unit && fit_.likelihood.movement > 0.02 ? idle_strides + 1 : 0;
      if (idle_strides == 4) return Ending::Separated;
    }
  }

  const Glm& glm_;
  const NewtonOptions& options_;
  Index width_;
  Index size_;
  VectorXd penalties_;
  double row_deviance_;
  GlmFit fit_;
};

}  // namespace

GlmFit maximize(const Glm& glm, const NewtonOptions& options) {
  NewtonOptions settings = options;
  // On many rows, a fit to a sample makes the long first steps cheaply.
  if (glm.outcomes.size() >= kRowsToSample && options.start.empty() && is_unbounded(glm.family)) {
    Glm sample = glm;
    sample.thinning = 16;
    const GlmFit rough = Newton(sample, options).run();
    if (rough.ending == Ending::Converged && rough.collinear.empty()) settings.start = rough.coefficients;
  }
  return Newton(glm, settings).run();
}

}  // namespace pmmlc::trainer
