"""The discriminative model (sections 4.3 and 4.4): fitted by scikit-learn, run in NumPy."""

import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat, PositiveInt

from matie.config import Registrable

Arrays = dict[str, NDArray[Any]]


def words(text: str) -> list[str]:
    """scikit-learn's default tokens."""
    return re.findall(r"\w\w+", text.lower())


def shapes(text: str) -> list[str]:
    """Words, signs, and how words begin, so that "12 K" and an unseen "PBDT" look familiar."""
    tokens = re.findall(r"[^\W\d]+|0|[°%=/]", re.sub(r"\d+", "0", text))
    features = [a + b for a, b in pairwise(tokens) if len(a) == len(b) == 1]  # "T g", "0 K"
    for token in tokens:
        if len(token) > 4 and token[1:].islower():
            features += [token.lower(), f"{token[:5].lower()}…", f"{token[:4].lower()}…"]
        else:
            features += [token, f"{token[0]}…"] if token[1:2].isupper() else [token]
    return features


class Svm(Registrable):
    """A count or TF-IDF vectoriser and a support vector classifier.

    It learns from at most `max_per_class` sentences of each class: training a kernel SVM takes
    time in the square of their number.
    """

    def __init__(
        self,
        *,
        vectoriser: Literal["count", "tfidf"] = "tfidf",
        analyser: Literal["words", "shapes"] = "shapes",
        kernel: Literal["linear", "poly", "rbf", "sigmoid"] = "rbf",
        C: PositiveFloat = 10.0,
        gamma: PositiveFloat | None = None,
        degree: PositiveInt = 3,
        coef0: float = 1.0,
        max_per_class: PositiveInt = 1500,
    ) -> None:
        self._tfidf = vectoriser == "tfidf"
        self._analyse = words if analyser == "words" else shapes
        self._kernel, self._c, self._gamma = kernel, C, gamma
        self._degree, self._coef0 = degree, coef0
        self.max_per_class = max_per_class
        self._saved = b""

    def fit(self, texts: Sequence[str], labels: Sequence[bool]) -> Any:
        """Returns scikit-learn's fitted pipeline."""
        from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import SVC

        vectoriser = (TfidfVectorizer if self._tfidf else CountVectorizer)(
            analyzer=self._analyse, dtype=np.float64
        )
        x = vectoriser.fit_transform(texts)
        variance = x.multiply(x).mean() - x.mean() ** 2
        gamma = self._gamma or 1 / (x.shape[1] * variance or 1)  # scikit-learn's "scale"
        svc = SVC(
            kernel=self._kernel,
            C=self._c,
            gamma=gamma,
            degree=self._degree,
            coef0=self._coef0,
            class_weight="balanced",
        ).fit(x, labels)
        vectors = svc.support_vectors_.tocsc()
        vocabulary = json.dumps(vectoriser.get_feature_names_out().tolist()).encode()
        stream = io.BytesIO()
        arrays: dict[str, Any] = {
            "vocabulary": np.frombuffer(vocabulary, np.uint8),
            "idf": vectoriser.idf_ if self._tfidf else np.ones(x.shape[1]),
            "starts": vectors.indptr,
            "rows": vectors.indices,
            "values": vectors.data.astype(np.float32),
            "norms": np.asarray(vectors.multiply(vectors).sum(axis=1)).ravel(),
            "weights": svc.dual_coef_.toarray().ravel(),
            "intercept": svc.intercept_,
            "gamma": np.array(gamma),
        }
        np.savez_compressed(stream, **arrays)
        self.load(stream.getvalue())
        return make_pipeline(vectoriser, svc)

    def margin(self, text: str) -> float:
        """scikit-learn's `decision_function`: positive for yes."""
        arrays, vocabulary = self._fitted
        counts = Counter(vocabulary[t] for t in self._analyse(text) if t in vocabulary)
        columns = np.fromiter(counts, np.intp)
        x = np.fromiter(counts.values(), float) * arrays["idf"][columns]
        if self._tfidf and counts:
            x /= np.linalg.norm(x)
        dots = np.zeros(len(arrays["weights"]))
        starts = arrays["starts"]
        for start, end, value in zip(starts[columns], starts[columns + 1], x, strict=True):
            dots[arrays["rows"][start:end]] += value * arrays["values"][start:end]
        gamma = arrays["gamma"]
        if self._kernel == "rbf":
            dots = np.exp(-gamma * (arrays["norms"] - 2 * dots + x @ x))
        elif self._kernel == "poly":
            dots = (gamma * dots + self._coef0) ** self._degree
        elif self._kernel == "sigmoid":
            dots = np.tanh(gamma * dots + self._coef0)
        return float(arrays["weights"] @ dots + arrays["intercept"][0])

    def save(self) -> bytes:
        """An `.npz` file, with the support vectors as a sparse matrix by columns."""
        return self._saved

    def load(self, saved: bytes) -> None:
        self._saved = saved
        self.__dict__.pop("_fitted", None)

    @cached_property
    def _fitted(self) -> tuple[Arrays, dict[str, int]]:
        arrays = dict(np.load(io.BytesIO(self._saved), allow_pickle=False))
        tokens = json.loads(arrays.pop("vocabulary").tobytes())
        return arrays, {token: column for column, token in enumerate(tokens)}
