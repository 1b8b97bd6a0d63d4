// knn and kmeans.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "src/dataset/parallel.h"
#include "src/train/terms.h"

namespace pmmlc::trainer {
namespace {

constexpr std::size_t kStarts = 10;

struct Clustering {
  spec::Matrix centers;
  std::vector<std::size_t> sizes;
  double inertia = std::numeric_limits<double>::infinity();
  bool converged = false;
};

std::span<const double> row_of(const spec::Matrix& matrix, std::size_t row) {
  return std::span(matrix.values).subspan(row * matrix.columns, matrix.columns);
}

double squared_distance(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                               [](double x, double y) { return (x - y) * (x - y); });
}

/// Greedy k-means++: each centre is the best of a few rows drawn by their squared distance from the others.
spec::Matrix first_centers(Problem& problem, const spec::Matrix& points) {
  const std::size_t count = problem.options.clusters;
  spec::Matrix centers{0, points.columns, {}};
  std::vector<double> costs(points.rows, std::numeric_limits<double>::infinity());
  for (; centers.rows < count; ++centers.rows) {
    const std::vector<double> odds = centers.rows == 0 ? problem.weights : costs;
    double least = std::reduce(costs.begin(), costs.end());
    if (least == 0)
      problem.table.fail("too-few-rows",
                         fmt::format("{} different rows are too few for {} clusters", centers.rows, count));
    std::discrete_distribution<std::size_t> draw(odds.begin(), odds.end());
    const std::vector<double> before = costs;
    std::size_t best = 0;
    for (int trial = 0; trial < 4; ++trial) {
      runtime::check_interruption();
      const std::size_t candidate = draw(problem.random);
      std::vector<double> after = before;
      for (std::size_t row = 0; row < points.rows; ++row)
        after[row] = std::min(after[row], problem.weights[row] * squared_distance(row_of(points, row),
                                                                                  row_of(points, candidate)));
      if (const double total = std::reduce(after.begin(), after.end()); trial == 0 || total < least) {
        least = total;
        best = candidate;
        costs = std::move(after);
      }
    }
    std::ranges::copy(row_of(points, best), std::back_inserter(centers.values));
  }
  return centers;
}

/// One round of Lloyd's method.
void improve(const Problem& problem, const spec::Matrix& points, Clustering& clustering) {
  spec::Matrix& centers = clustering.centers;
  std::vector<double> sums(centers.values.size());
  std::vector<double> weights(centers.rows);
  std::vector<double> distances(centers.rows);
  const double before = std::exchange(clustering.inertia, 0);
  clustering.sizes.assign(centers.rows, 0);
  for (std::size_t row = 0; row < points.rows; ++row) {
    for (std::size_t k = 0; k < centers.rows; ++k)
      distances[k] = squared_distance(row_of(points, row), row_of(centers, k));
    const auto nearest = static_cast<std::size_t>(std::ranges::min_element(distances) - distances.begin());
    clustering.inertia += problem.weights[row] * distances[nearest];
    ++clustering.sizes[nearest];
    weights[nearest] += problem.weights[row];
    for (std::size_t i = 0; i < points.columns; ++i)
      sums[nearest * points.columns + i] += problem.weights[row] * points.at(row, i);
  }
  clustering.converged = before - clustering.inertia <= 1e-6 * clustering.inertia;
  for (std::size_t i = 0; i < sums.size() && !clustering.converged; ++i) {
    if (weights[i / points.columns] > 0) centers.values[i] = sums[i] / weights[i / points.columns];
  }
}

}  // namespace

void fit_neighbors(Problem& problem) {
  if (problem.options.neighbors > problem.rows())
    problem.table.fail("too-few-rows", fmt::format("{} rows are too few for {} neighbours", problem.rows(),
                                                   problem.options.neighbors));
  Points points = scaled_points(problem);
  problem.result.model.body = spec::NearestNeighbors{std::move(points.fields), std::move(points.values),
                                                     problem.outcomes, problem.options.neighbors};
}

void fit_clusters(Problem& problem) {
  Points points = scaled_points(problem);
  std::vector<Clustering> runs(kStarts);
  for (Clustering& run : runs) run.centers = first_centers(problem, points.values);
  for (std::size_t round = 1; !std::ranges::all_of(runs, &Clustering::converged) &&
                              round <= problem.options.max_iterations.value_or(500);
       ++round) {
    problem.report_progress(fmt::format("iteration {}", round));
    dataset::in_parallel(runs.size(), problem.options.threads, [&](std::size_t i) {
      if (!runs[i].converged) improve(problem, points.values, runs[i]);
    });
  }
  Clustering& best = *std::ranges::min_element(runs, {}, &Clustering::inertia);
  if (!best.converged)
    problem.table.fail("no-convergence", "the clusters did not converge; raise --max-iterations");
  if (std::ranges::count(best.sizes, 1U) > 0 && !problem.options.embed_rows) {
    problem.table.fail("too-few-rows",
                       "a cluster has only one row, which its centre would reveal; ask for fewer "
                       "--clusters, or pass --embed-rows");
  }
  problem.result.statistics = {{"inertia", best.inertia}};
  for (std::size_t k = 0; k < best.sizes.size(); ++k)
    problem.result.statistics.push_back(
        {fmt::format("rows_in_cluster_{}", k + 1), static_cast<double>(best.sizes[k])});
  problem.result.model.targets = {{unused_name(problem, "cluster")}};
  problem.result.model.body = spec::Clusters{std::move(points.fields), std::move(best.centers)};
}

}  // namespace pmmlc::trainer
