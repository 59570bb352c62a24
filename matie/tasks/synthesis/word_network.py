"""The torch module of a `WordEncoder`."""

import torch
from torch import Tensor, nn

from matie.modules.network import Tensors
from matie.modules.spans import BiLstm
from matie.tasks.synthesis.words import BUCKETS

_FEATURE_SIZE = 96


class WordNetwork(nn.Module):
    """Features enter below the transformer, and again beside its output if a BiLSTM follows."""

    def __init__(
        self,
        *,
        model_name: str,
        layers: int | None,
        feed_forward: int | None,
        has_features: bool,
        recurrent_size: int,
        dropout: float,
        word_dropout: float,
    ) -> None:
        from transformers import AutoModel

        super().__init__()
        self.transformer = AutoModel.from_pretrained(model_name, attn_implementation="eager")
        stack = next(m for m in self.transformer.modules() if isinstance(m, nn.ModuleList))
        if layers is not None:
            del stack[layers:]
        if feed_forward is not None:
            for layer in stack:
                _narrow(layer, feed_forward)
        for module in self.transformer.modules():
            if isinstance(module, nn.Dropout):
                module.p = min(module.p, dropout)
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None
        width = self.transformer.config.hidden_size
        # Without features every id is 0, whose vector is zero.
        self.features = nn.Embedding(BUCKETS if has_features else 1, _FEATURE_SIZE, padding_idx=0)
        nn.init.normal_(self.features.weight[1:], std=0.05)
        self.to_input = nn.Linear(_FEATURE_SIZE, width, bias=False)
        nn.init.normal_(self.to_input.weight, std=0.02)
        self.features.requires_grad_(has_features)
        self.to_input.requires_grad_(has_features)
        self.recurrent = BiLstm(width + _FEATURE_SIZE, recurrent_size) if recurrent_size else None
        self.dropout, self.word_dropout = nn.Dropout(dropout), word_dropout
        self.width, self.size = width, 2 * recurrent_size or width

    def forward(self, inputs: Tensors) -> tuple[Tensor, Tensor, Tensor]:
        """Word vectors [B, W, size], their mask [B, W], and the first token's vector [B, width]."""
        owners, ids = inputs["owners"], inputs["features"]
        places = torch.arange(ids.shape[1], device=ids.device)
        belongs = (owners[:, None, :] == places[None, :, None]).float()
        counts = belongs.sum(2, keepdim=True)
        mask = counts[..., 0] > 0
        embedded = self.transformer.get_input_embeddings()(inputs["pieces"])
        if self.training and self.word_dropout:
            hidden = torch.rand_like(counts) < self.word_dropout
            embedded = embedded * (1 - belongs.transpose(1, 2) @ hidden.float())
            # The first three features spell the word out, and are the easiest to overfit.
            spelling = ids[..., :3] * (~hidden & (torch.rand_like(counts) > 3 * self.word_dropout))
            ids = torch.cat([spelling, ids[..., 3:]], 2)
        features = self.features(ids).sum(2)
        embedded = embedded + belongs.transpose(1, 2) @ (0.3 * self.to_input(features))
        pieces = self.transformer(
            inputs_embeds=embedded, attention_mask=(owners > -2).long()
        ).last_hidden_state
        words = belongs @ pieces / counts.clamp(min=1)
        if self.recurrent:
            words = self.recurrent(self.dropout(torch.cat([words, 2 * features], 2)), mask)
        return self.dropout(words), mask, pieces[:, 0]


def _narrow(layer: nn.Module, units: int) -> None:
    """Keeps the feed-forward units with the largest weights. The block is a layer's last two."""
    *_, into, out = (module for module in layer.modules() if isinstance(module, nn.Linear))
    strength = into.weight.norm(dim=1) * out.weight.norm(dim=0)
    kept = strength.argsort(descending=True, stable=True)[:units]
    into.weight, into.bias = nn.Parameter(into.weight[kept]), nn.Parameter(into.bias[kept])
    out.weight = nn.Parameter(out.weight[:, kept].contiguous())
    into.out_features = out.in_features = len(kept)
