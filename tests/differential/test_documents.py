"""Seeded random documents of each kind, against JPMML-Evaluator or, where that lacks the feature, PMML4S."""

import engines
import pytest
from comparison import DOUBLE, FLOAT, compare
from documents.draft import Draft
from documents.kinds import FOR_JPMML, FOR_PMML4S

KINDS = [(kind, "jpmml") for kind in FOR_JPMML] + [(kind, "pmml4s") for kind in FOR_PMML4S]


@pytest.mark.parametrize(("kind", "peer"), KINDS, ids=lambda value: getattr(value, "__name__", value))
def test_documents(kind, peer, seeds, tmp_path):
    faults = []
    scored = total = 0
    for seed in seeds:
        draft = Draft(f"{kind.__name__} {seed}")
        model = tmp_path / f"{seed}.pmml"
        model.write_text(draft.document(kind(draft)))
        rows = draft.rows()
        total += len(rows)
        try:
            ours = engines.pmmlc(model, rows, engines.for_seed(seed))
            scored += compare(
                model, rows, ours, peer, getattr(engines, peer)(model, rows), FLOAT if draft.is_single else DOUBLE
            )
        except AssertionError as fault:
            faults.append(str(fault))
    assert not faults, "\n\n".join(faults)
    assert scored > total / 2, "too many rows were refused for the comparison to say much"
