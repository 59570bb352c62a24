"""Graphs as a network's targets, and its scores as graphs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from matie.tasks.synthesis.base import Example
from matie.tasks.synthesis.graph import Span

Floats = NDArray[np.floating]
Integers = NDArray[np.int64]
UNLABELLED = -100


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(-1, keepdims=True))
    probabilities: Floats = powers / powers.sum(-1, keepdims=True)
    return probabilities


def _known(example: Example, types: Sequence[str]) -> list[Span]:
    return [span for span in example.graph.spans if span[0] in types]


def _blank(examples: Sequence[Example], *more: int) -> Integers:
    longest = max(len(example.tokens) for example in examples)
    return np.full((len(examples), longest, *more), UNLABELLED, np.int64)


def sentence_targets(examples: Sequence[Example]) -> Integers:
    return np.array([example.graph.relevant for example in examples], np.int64)


def tag_targets(examples: Sequence[Example], types: Sequence[str]) -> Integers:
    """BIO tags [B, W]. Of spans that overlap, the first is kept."""
    tags = _blank(examples)
    for row, example in zip(tags, examples, strict=True):
        row[: len(example.tokens)] = 0
        for kind, start, end in _known(example, types):
            if not row[start:end].any():
                row[start:end] = 2 * types.index(kind) + 2
                row[start] -= 1
    return tags


def viterbi(emissions: Floats, transitions: Floats) -> list[int]:
    """The best tags for `emissions` [W, T]. Index T of `transitions` is the start and the end."""
    scores, pointers = transitions[-1, :-1] + emissions[0], []
    for emission in emissions[1:]:
        options = scores[:, None] + transitions[:-1, :-1]
        pointers.append(options.argmax(0))
        scores = options.max(0) + emission
    path = [int((scores + transitions[:-1, -1]).argmax())]
    for back in reversed(pointers):
        path.append(int(back[path[-1]]))
    return path[::-1]


def tagged_spans(tags: Sequence[int], types: Sequence[str]) -> list[Span]:
    spans: list[Span] = []
    for index, tag in enumerate(tags):
        if tag % 2:
            spans.append((types[tag // 2], index, index + 1))
        elif tag:
            spans[-1] = (*spans[-1][:2], index + 1)
    return spans


def span_targets(examples: Sequence[Example], types: Sequence[str], max_width: int) -> Integers:
    """Classes [B, W, max_width] by first word and width."""
    classes = _blank(examples, max_width)
    ends = np.arange(classes.shape[1])[:, None] + np.arange(max_width)
    for row, example in zip(classes, examples, strict=True):
        row[ends < len(example.tokens)] = 0
        for kind, start, end in _known(example, types):
            if end - start <= max_width:
                row[start, end - start - 1] = types.index(kind) + 1
    return classes


def best_spans(logits: Floats, types: Sequence[str], threshold: float) -> dict[Span, float]:
    """Spans that do not overlap, taken likeliest first, with their probabilities, in text order."""
    probabilities = softmax(logits)[..., 1:]
    best = probabilities.max(-1)
    candidates = sorted(np.argwhere(best > threshold).tolist(), key=lambda at: -best[*at])
    free, chosen = [True] * len(logits), {}
    for start, extra in candidates:
        if (end := start + extra + 1) <= len(logits) and all(free[start:end]):
            free[start:end] = [False] * (end - start)
            kind = types[probabilities[start, extra].argmax()]
            chosen[kind, start, end] = float(best[start, extra])
    return dict(sorted(chosen.items(), key=lambda item: item[0][1]))


def entity_array(sentences: Sequence[Sequence[Span]], types: Sequence[str]) -> Integers:
    """First word, last word and type [B, E, 3]. Padding has type -1."""
    array = np.zeros((len(sentences), max(1, *map(len, sentences)), 3), np.int64)
    array[..., 2] = -1
    for row, spans in zip(array, sentences, strict=True):
        for index, (kind, start, end) in enumerate(spans):
            row[index] = start, end - 1, types.index(kind)
    return array


def pair_targets(
    examples: Sequence[Example], types: Sequence[str], relations: Sequence[str]
) -> tuple[Integers, Integers]:
    """The `entity_array`, and classes [B, E, E] by head and tail."""
    sentences = [_known(example, types) for example in examples]
    entities = entity_array(sentences, types)
    classes = np.full((len(examples), *entities.shape[1:2] * 2), UNLABELLED, np.int64)
    for row, spans, example in zip(classes, sentences, examples, strict=True):
        row[: len(spans), : len(spans)] = 0
        np.fill_diagonal(row, UNLABELLED)
        for kind, head, tail in example.graph.links:
            if kind in relations and head in spans and tail in spans:
                row[spans.index(head), spans.index(tail)] = relations.index(kind) + 1
    return entities, classes
