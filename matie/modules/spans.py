"""Blocks that score spans of words and pairs of spans."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def pick(states: Tensor, indices: Tensor) -> Tensor:
    """`states` [B, L, H] at `indices` [B, N], as [B, N, H]."""
    return states.gather(1, indices[..., None].expand(-1, -1, states.shape[2]))


class BiLstm(nn.Module):
    """A BiLSTM that padding does not affect. Outputs at padding are zero, as ONNX has them."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, size, batch_first=True)
        self.back = nn.LSTM(inputs, size, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            return self._as_onnx(states, mask)
        places = torch.arange(states.shape[1], device=states.device)
        mirror = (mask.long().sum(1, keepdim=True) - 1 - places).clamp(min=0)
        back = pick(self.back(pick(states, mirror))[0], mirror)
        return torch.cat([self.ahead(states)[0], back], 2) * mask[..., None]

    def _as_onnx(self, states: Tensor, mask: Tensor) -> Tensor:
        """ONNX's own operator. Tracing `nn.LSTM` is slow, and fixes the length the second time."""
        size = self.ahead.hidden_size

        def both(name: str) -> Tensor:
            stacked = torch.stack([getattr(lstm, name) for lstm in (self.ahead, self.back)])
            enter, forget, cell, output = stacked.chunk(4, 1)
            return torch.cat([enter, output, forget, cell], 1)

        biases = torch.cat([both("bias_ih_l0"), both("bias_hh_l0")], 1)
        weights = both("weight_ih_l0"), both("weight_hh_l0"), biases
        outputs: Tensor = torch.onnx.ops.symbolic(
            "LSTM",
            (states.transpose(0, 1), *weights, mask.long().sum(1).int()),
            {"direction": "bidirectional", "hidden_size": size},
            dtype=states.dtype,
            shape=(states.shape[1], 2, states.shape[0], size),
        )
        return outputs.permute(2, 0, 1, 3).flatten(2)


class SpanScorer(nn.Module):
    """Classifies every span from its two ends and its width (Zhong and Chen 2021, section 3.2).

    With `inside`, the mean of the span's words counts too.
    """

    def __init__(
        self, *, inputs: int, hidden: int, max_width: int, classes: int, inside: bool
    ) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(inputs, hidden), nn.Linear(inputs, hidden)
        self.inside = nn.Linear(inputs, hidden) if inside else None
        self.widths = nn.Parameter(0.1 * torch.randn(max_width, hidden))
        self.output = nn.Linear(hidden, classes)
        # Nearly all spans are of class 0: none.
        nn.init.constant_(self.output.bias[1:], -5.0)

    def forward(self, states: Tensor) -> Tensor:
        """Logits [B, L, max_width, classes]. Those of spans past the end mean nothing."""
        batch, length, _ = states.shape
        widths = torch.arange(len(self.widths), device=states.device)
        ends = torch.arange(length, device=states.device)[:, None] + widths
        ends = ends.clamp(max=length - 1).flatten()

        def at_ends(words: Tensor) -> Tensor:
            return words.index_select(1, ends).reshape(batch, length, len(self.widths), -1)

        hidden = self.first(states)[:, :, None] + at_ends(self.last(states)) + self.widths
        if self.inside:
            hidden = hidden + at_ends(self.inside(states)).cumsum(2) / (widths[:, None] + 1)
        logits: Tensor = self.output(functional.relu(hidden))
        return logits


class TriangleLayer(nn.Module):
    """Updates each pair (i, j) from the pairs that share a third span, and from i's and j's others.

    It lets "A describes B" and "B is C" argue for or against "A describes C".
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(size)
        self.split = nn.Linear(size, size)
        self.update = nn.Sequential(
            nn.Linear(size * 11 // 4, size), nn.ReLU(), nn.Linear(size, size)
        )

    def forward(self, pairs: Tensor, mask: Tensor) -> Tensor:
        """`pairs` is [B, E, E, size], and `mask` [B, E, E, 1] is 0 for padding."""
        normed = self.norm(pairs)
        left, right, rows, columns = (self.split(normed).relu() * mask).chunk(4, 3)
        through = left.permute(0, 3, 1, 2) @ right.permute(0, 3, 1, 2)
        through = through.permute(0, 2, 3, 1).log1p()
        row, column = rows.amax(2, keepdim=True), columns.amax(1, keepdim=True)
        others = [normed, normed.transpose(1, 2), through, row - rows, column - columns]
        updated: Tensor = pairs + self.update(torch.cat(others, 3))
        return updated


class PairScorer(nn.Module):
    """Classifies all ordered pairs of typed spans at once, from word vectors that exist already."""

    def __init__(
        self, *, inputs: int, size: int, types: int, classes: int, layers: int, dropout: float
    ) -> None:
        super().__init__()
        self.types = types
        self.span = nn.Linear(2 * inputs, size)
        self.kind = nn.Embedding(types, size)
        self.sequence = BiLstm(size, size // 2)
        self.roles = nn.Linear(2 * size, 4 * size)
        self.gap = nn.Linear(inputs, size)
        self.sizes = (2 * types * types, 17, 25, 8, 8)
        self.layout = nn.ModuleList(nn.Embedding(count, size) for count in self.sizes)
        for table in (self.kind, *self.layout):
            nn.init.normal_(table.get_parameter("weight"), std=0.2)
        self.layers = nn.ModuleList(TriangleLayer(size) for _ in range(layers))
        self.output = nn.Sequential(nn.LayerNorm(size), nn.ReLU(), nn.Linear(size, classes))
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, spans: Tensor) -> Tensor:
        """Logits [B, E, E, classes] by head and tail.

        `spans` [B, E, 3] holds first word, last word and type in text order; padding has type -1.
        """
        first, last, types = spans.unbind(2)
        real, types = types >= 0, types.clamp(min=0)
        own = self.span(torch.cat([pick(states, first), pick(states, last)], 2)) + self.kind(types)
        own = torch.cat([own, self.sequence(self.dropout(own), real)], 2)
        head, tail, left, right = self.roles(self.dropout(own)).chunk(4, 2)
        pairs = head[:, :, None] + tail[:, None] + left[:, :, None] * right[:, None]

        order = torch.arange(spans.shape[1], device=spans.device)
        steps = (order[None, :] - order[:, None])[None]
        ahead = steps > 0
        gaps = first[:, None, :] - last[:, :, None]
        gaps = torch.where(ahead, gaps, gaps.transpose(1, 2)).clamp(min=1)
        words = self.gap(states)
        sums = words.cumsum(1)
        between = pick(sums - words, first)[:, None] - pick(sums, last)[:, :, None]
        between = torch.where(ahead[..., None], between, between.transpose(1, 2))
        pairs = pairs + between / gaps[..., None].float()

        # How many spans of the tail's type, and of the head's, stand between the two.
        alike = (types[:, :, None] == types[:, None, :]).long()
        before = alike.cumsum(1)
        own_count = (alike * (steps >= 0).long()).sum(1)[:, None, :]
        rivals = torch.where(ahead, own_count - before - 1, before - alike - own_count).clamp(0, 3)
        side = ahead.long()
        layout = (
            (types[:, :, None] * self.types + types[:, None, :]) * 2 + side,
            steps.clamp(-8, 8) + 8,
            gaps.clamp(max=12) * (2 * side - 1) + 12,
            rivals * 2 + side,
            rivals.transpose(1, 2) * 2 + side,
        )
        for table, index in zip(self.layout, layout, strict=True):
            pairs = pairs + table(index)
        mask = (real[:, :, None] & real[:, None, :] & (steps != 0))[..., None].float()
        for layer in self.layers:
            pairs = layer(pairs, mask)
        logits: Tensor = self.output(pairs)
        return logits
