"""Matchers, and the NumPy models against the libraries that fitted them."""

import json
from pathlib import Path

import numpy as np
import pytest

from matie.config import ConfigError
from matie.schema import Document
from matie.tasks.screening.functions import LabellingFunction, Vote
from matie.tasks.screening.label_model import LabelModel, analyse
from matie.tasks.screening.matchers import Matcher
from matie.tasks.screening.passages import Passages
from matie.tasks.screening.svm import Svm

CORPUS = Path(__file__).parents[2] / "test_fixtures" / "screening" / "sentences.jsonl"
DIGITS, AB = {"pattern": r"\d+"}, {"pattern": "ab"}


def sentence(text):
    return next(iter(Passages(Document.from_text(text))))


def cleaned(step, pattern):
    return {"type": "preprocessed", "steps": [step], "find": {"pattern": pattern}}


@pytest.mark.parametrize(
    ("matcher", "text", "expected"),
    [
        ({"type": "keywords", "words": ["band gap"]}, "Band–gaps, subband gap", ["Band–gaps"]),
        ({"type": "keywords", "words": ["a("], "whole_words": False}, "ba(c", ["a("]),
        ({"pattern": "PE", "widen": True}, "a sPEK", ["sPE"]),
        ({"type": "any_of", "matchers": [AB, DIGITS]}, "ab 1", ["ab", "1"]),
        ({"type": "all_of", "matchers": [AB, DIGITS]}, "ab 1", ["1"]),
        ({"type": "all_of", "matchers": [AB, DIGITS]}, "a 1", []),
        ({"type": "without", "find": DIGITS, "exclude": {"pattern": "2|x"}}, "12 3x 4", ["3", "4"]),
        (
            {"type": "without", "find": DIGITS, "exclude": {"pattern": "2"}, "whole": True},
            "12 2",
            ["12"],
        ),
        (cleaned("lowercase", "tg"), "İİ TG", ["TG"]),
        (cleaned("no_digits", "a b"), "a1b", ["a1b"]),
        (cleaned("no_punctuation", "t g ="), "t_g = 1", ["t_g ="]),
        (cleaned("balanced_parentheses", r"\(\w|\w\)"), "a) (b (c d)", ["(c", "d)"]),
        ({"type": "quantity", "unit": "eV", "max": 5}, "40 meV, then 9 eV at 3 K", ["40 meV"]),
    ],
)
def test_matchers(matcher, text, expected):
    assert [text[a:b] for a, b in Matcher.from_params(matcher)(sentence(text))] == expected


@pytest.mark.parametrize(
    ("matcher", "message"),
    [
        ({"pattern": "(a"}, "not a regular expression"),
        ({"pattern": "a*"}, "empty text"),
        ({"type": "keywords", "words": [" -"]}, "words.0"),
        ({"type": "quantity", "unit": "wombat"}, "Unknown unit"),
        ({"type": "keyword"}, "Did you mean 'keywords'"),
    ],
)
def test_bad_matchers_are_named(matcher, message):
    with pytest.raises(ConfigError, match=message):
        Matcher.from_params(matcher)


def test_rule_casts_three_votes():
    rule = LabellingFunction.from_params({"find": AB, "unsure": DIGITS, "otherwise": "no"})
    assert [rule(sentence(t)) for t in ("ab 1", "1", "c")] == [Vote.YES, Vote.ABSTAIN, Vote.NO]


def test_coverage_overlap_and_conflicts():
    votes = np.array([[1, 1, -1], [1, -1, 0], [1, -1, -1], [-1, -1, -1]])
    assert analyse(votes) == {
        "coverage": [0.75, 0.25, 0.25],
        "overlap": [0.5, 0.25, 0.25],
        "conflicts": [0.25, 0, 0.25],
    }


def test_label_model_is_snorkels_and_learns_whom_to_trust():
    random = np.random.default_rng(0)
    truth = random.random((3000, 1)) < 0.3
    votes = (truth ^ (random.random((3000, 4)) > [0.95, 0.9, 0.9, 0.55])).astype(np.int64)
    votes[random.random(votes.shape) < 0.2] = -1
    fitted, restored = LabelModel(), LabelModel()
    snorkel = fitted.fit(votes)
    restored.load(json.loads(json.dumps(fitted.save())))
    ours = [restored.probability(row) for row in votes.tolist()]
    assert ours == pytest.approx(snorkel.predict_proba(votes)[:, 1], abs=1e-5)
    assert restored.weight(0, Vote.YES) > 2 * restored.weight(3, Vote.YES)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize(("vectoriser", "analyser"), [("count", "shapes"), ("tfidf", "words")])
def test_svm_is_scikit_learns(kernel, vectoriser, analyser):
    rows = [json.loads(line) for line in CORPUS.read_text("utf-8").splitlines()]
    texts = [row["text"] for row in rows]
    fitted, restored = (Svm(kernel=kernel, vectoriser=vectoriser, analyser=analyser) for _ in "ab")
    pipeline = fitted.fit(texts[:40], [row["tg_value"] for row in rows[:40]])
    restored.load(fitted.save())
    texts += ["", "unseen wording"]
    expected = pipeline.decision_function(texts)
    assert [restored.margin(text) for text in texts] == pytest.approx(expected, abs=1e-4)
