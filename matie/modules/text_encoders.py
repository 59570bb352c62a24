"""Encoders from token ids [N, L] and their mask to one vector per text."""

import torch
from torch import Tensor, nn


class TextEncoder(nn.Module):
    size: int


class BagEncoder(TextEncoder):
    """Sums token embeddings and passes them through a small MLP.

    While training, each token from `first_word` on is hidden with probability `word_dropout`, so
    that the network leans on the tokens before it: those that describe a text's kind.
    """

    def __init__(self, *, vocabulary: int, size: int, first_word: int, word_dropout: float) -> None:
        super().__init__()
        self.size, self.first_word, self.word_dropout = size, first_word, word_dropout
        self.embedding = nn.Embedding(vocabulary, size)
        nn.init.normal_(self.embedding.weight[:first_word], std=0.3)
        nn.init.normal_(self.embedding.weight[first_word:], std=0.02)
        self.mix = nn.Sequential(nn.Linear(size, size), nn.ReLU(), nn.Linear(size, size))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        weights = mask.float()
        if self.training:
            kept = (torch.rand_like(weights) >= self.word_dropout) | (ids < self.first_word)
            weights = weights * kept
        summed = (weights[:, None] @ self.embedding(ids))[:, 0]
        encoded: Tensor = summed + self.mix(summed)
        return encoded


class TransformerEncoder(TextEncoder):
    """The first token's vector from any Hugging Face encoder."""

    def __init__(self, *, model_name: str) -> None:
        from transformers import AutoModel

        super().__init__()
        self.transformer = AutoModel.from_pretrained(model_name)
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None
        self.size = self.transformer.config.hidden_size

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.states(ids, mask)[:, 0]

    def states(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[N, L, size]."""
        states: Tensor = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state
        return states
