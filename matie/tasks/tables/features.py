"""From tables to the arrays that the networks take."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from matie.core.neural import Arrays
from matie.schema import Table
from matie.tasks.tables.compositions.cells import Grid
from matie.tasks.tables.encoders import CellEncoder
from matie.tasks.tables.labels import TableLabels

#: Attention costs rows x columns x (rows + columns), so larger tables are seen in windows that
#: each repeat the first HEAD rows and columns.
WINDOW, HEAD = 40, 4
MAX_FREQUENCY = 8
SUM_FEATURES = 5
MAX_PIECES = 512
UNLABELLED = -100


@dataclass(frozen=True)
class Window:
    """A table, or part of a large one. `rows` and `columns` index the whole table."""

    rows: list[int]
    columns: list[int]
    tokens: list[Sequence[int]]
    cells: NDArray[np.int64]
    caption: Sequence[int]
    is_composition: NDArray[np.int64]
    frequencies: tuple[list[int], list[int]]
    sums: NDArray[np.float32]
    labels: TableLabels | None = None

    def __len__(self) -> int:
        """Orders windows by shape, so that a bucket holds little padding."""
        return len(self.rows) // 3 * (WINDOW + 1) + len(self.columns)


def windows(
    table: Table, grid: Grid, encoder: CellEncoder, labels: TableLabels | None = None
) -> Iterator[Window]:
    height, width = table.shape
    if not height or not width:
        return
    (caption,) = encoder.tokenize([table.caption], caption=True)
    sums = _sum_features(grid)
    for rows in _spans(height):
        for columns in _spans(width):
            texts = [[table.cells[r][c] for c in columns] for r in rows]
            distinct = {text: None for row in texts for text in row}
            index = {text: i for i, text in enumerate(distinct)}
            yield Window(
                rows=rows,
                columns=columns,
                tokens=encoder.tokenize(list(index), caption=False),
                cells=np.array([[index[text] for text in row] for row in texts]),
                caption=caption,
                is_composition=np.array(
                    [[any(e.whole for e in grid[r][c].expressions) for c in columns] for r in rows],
                    np.int64,
                ),
                frequencies=(
                    [*map(_max_frequency, texts)],
                    [*map(_max_frequency, zip(*texts, strict=True))],
                ),
                sums=sums[np.ix_(rows, columns)],
                labels=labels,
            )


def _spans(length: int) -> list[list[int]]:
    step = WINDOW - HEAD
    head = list(range(min(HEAD, length)))
    starts = range(HEAD, max(length, HEAD + 1), step)
    return [head + list(range(start, min(start + step, length))) for start in starts]


def _max_frequency(texts: Sequence[str]) -> int:
    """The paper's hint that IDs do not repeat: how often a line's commonest text occurs."""
    return min(max(Counter(filter(None, texts)).values(), default=0), MAX_FREQUENCY)


def _sum_features(grid: Grid) -> NDArray[np.float32]:
    """For each number: whether a constituent or variable heads it, and what such numbers sum to.

    Both directions feed the same features, so a transposed table looks the same.
    """
    values = np.array([[(c.quantity and c.quantity.value) or 0.0 for c in row] for row in grid])
    flags = np.array(
        [
            [(c.is_amount, bool(c.constituent), bool(c.variable), c.balance) for c in row]
            for row in grid
        ]
    )
    amount, constituent, variable, balance = np.moveaxis(flags, -1, 0)
    features = np.zeros((*values.shape, SUM_FEATURES), np.float32)
    for axis in (0, 1):
        headed = amount & np.maximum.accumulate(constituent, axis)
        total = (values * headed).sum(1 - axis, keepdims=True)
        several = headed.sum(1 - axis, keepdims=True) > 1
        whole = (
            (abs(total - 100) < 3) | (abs(total - 1) < 0.03) | balance.any(1 - axis, keepdims=True)
        )
        by_variable = amount & np.maximum.accumulate(variable, axis)
        found = [
            headed,
            headed & several & whole,
            headed & (total > 112),
            headed & several,
            by_variable,
        ]
        features = np.maximum(features, np.stack(found, -1))
    return features


def inputs(batch: Sequence[Window]) -> Arrays:
    """Padded to the batch's largest table. `cells` [B, R, C] indexes the distinct texts [N, L]."""
    height, width = (max(w.cells.shape[axis] for w in batch) for axis in (0, 1))
    distinct: dict[tuple[int, ...], int] = {}
    cells = [
        np.array([distinct.setdefault(tuple(ids), len(distinct)) for ids in w.tokens])[w.cells]
        for w in batch
    ]
    ids, mask = _ragged(list(distinct))
    caption_ids, caption_mask = _ragged([w.caption for w in batch])
    row_frequency, rows = _ragged([w.frequencies[0] for w in batch])
    column_frequency, columns = _ragged([w.frequencies[1] for w in batch])
    return {
        "ids": ids,
        "mask": mask,
        "caption_ids": caption_ids,
        "caption_mask": caption_mask,
        "cells": _padded(cells, height, width),
        "rows": rows,
        "columns": columns,
        "is_composition": _padded([w.is_composition for w in batch], height, width),
        "row_frequency": row_frequency,
        "column_frequency": column_frequency,
        "sums": _padded([w.sums for w in batch], height, width),
    }


def linearised_inputs(batch: Sequence[Window]) -> Arrays:
    """The caption and then the cells, row by row. `starts` [B, R, C] is each cell's first piece.

    As in the paper, cells beyond MAX_PIECES are not read: they point at the first token.
    """
    sequences, starts = [], []
    for window in batch:
        sequence, first = list(window.caption), np.zeros_like(window.cells)
        for at, text in np.ndenumerate(window.cells):
            pieces = window.tokens[text][1:-1] or window.tokens[text][-1:]
            if len(sequence) + len(pieces) <= MAX_PIECES:
                first[at] = len(sequence)
                sequence += pieces
        sequences.append(sequence)
        starts.append(first)
    ids, mask = _ragged(sequences)
    rows, columns = (_ragged([w.frequencies[axis] for w in batch])[1] for axis in (0, 1))
    padded = _padded(starts, rows.shape[1], columns.shape[1])
    return {"ids": ids, "mask": mask, "starts": padded, "rows": rows, "columns": columns}


def targets(batch: Sequence[Window]) -> Arrays:
    """`lines` and `id_lines` [B, R + C] hold rows, then columns, as do `edges` [B, R, C, R + C]."""
    height, width = (max(w.cells.shape[axis] for w in batch) for axis in (0, 1))
    lines, id_lines = np.full((2, len(batch), height + width), UNLABELLED)
    edges = np.zeros((len(batch), height, width, height + width), np.float32)
    for b, window in enumerate(batch):
        labels = window.labels
        assert labels
        for target, pair in ((lines, labels.lines), (id_lines, labels.ids)):
            if pair:
                target[b, : len(window.rows)] = [pair[0][r] for r in window.rows]
                target[b, height : height + len(window.columns)] = [
                    pair[1][c] for c in window.columns
                ]
        row_at, column_at = (
            {x: i for i, x in enumerate(xs)} for xs in (window.rows, window.columns)
        )
        for (r, c), (to_r, to_c) in labels.edges:
            if {r, to_r} <= row_at.keys() and {c, to_c} <= column_at.keys():
                if c == to_c:
                    edges[b, row_at[r], column_at[c], row_at[to_r]] = 1
                if r == to_r:
                    edges[b, row_at[r], column_at[c], height + column_at[to_c]] = 1
    lines[(id_lines == 1) & (lines == 0)] = 3
    scc = np.array([w.labels is not None and w.labels.type == "SCC" for w in batch], np.float32)
    return {"scc": scc, "lines": lines, "id_lines": id_lines, "edges": edges}


def _ragged(sequences: Sequence[Sequence[int]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    lengths = np.array([len(sequence) for sequence in sequences])
    mask = np.arange(lengths.max()) < lengths[:, None]
    padded = np.zeros(mask.shape, np.int64)
    padded[mask] = [x for sequence in sequences for x in sequence]
    return padded, mask.astype(np.int64)


def _padded(grids: Sequence[np.ndarray], height: int, width: int) -> np.ndarray:
    padded = np.zeros((len(grids), height, width, *grids[0].shape[2:]), grids[0].dtype)
    for b, grid in enumerate(grids):
        padded[b, : grid.shape[0], : grid.shape[1]] = grid
    return padded
