"""Every kind of document, by the engine that can judge it."""

from documents import ensembles, linear, points, rules, transformations

FOR_JPMML = [
    linear.regression,
    linear.targets,
    linear.several_targets,
    linear.general_regression,
    linear.cox_regression,
    linear.naive_bayes,
    linear.neural_network,
    rules.tree,
    rules.rule_set,
    rules.scorecard,
    points.support_vectors,
    points.nearest_neighbors,
    points.clustering,
    ensembles.ensemble,
    ensembles.chain,
    ensembles.clustering_vote,
    ensembles.select_all,
    ensembles.first_of_any_kind,
    ensembles.single_precision,
    transformations.arithmetic,
    transformations.logic,
    transformations.texts,
    transformations.dates,
    transformations.field_preparation,
]
FOR_PMML4S = [ensembles.anomaly_detection, ensembles.variable_weights, points.largest_wins, transformations.statistics]
