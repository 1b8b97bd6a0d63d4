"""sklearn_export.py PICKLE MODEL: writes a scikit-learn estimator as PMML.

It calls sklearn2pmml's Java library, because that package's own command reports failures to its makers.
"""

import sys
from pathlib import Path

import joblib
from java import java_class, java_file


def convert_pickle(pickled: Path, model: Path) -> None:
    java_class("org.jpmml.sklearn.SkLearnUtil").initOnce()
    with java_class("org.jpmml.python.StorageUtil").createStorage(java_file(pickled)) as storage:
        loaded = java_class("org.jpmml.sklearn.SkLearnUnpickler")().load(storage)
    converter = java_class("org.jpmml.sklearn.EncodableUtil")
    document = converter.encodePMML(converter.toEncodable(loaded))
    with java_class("java.io.FileOutputStream")(java_file(model)) as stream:
        java_class("org.jpmml.model.metro.MetroJAXBSerializer")().serializePretty(document, stream)


def convert(estimator, model: Path) -> None:
    pickled = model.with_suffix(".pkl")
    joblib.dump(estimator, pickled)
    convert_pickle(pickled, model)


if __name__ == "__main__":
    convert_pickle(*map(Path, sys.argv[1:]))
