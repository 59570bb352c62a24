"""A linear-chain conditional random field (Lafferty et al. 2001)."""

import torch
from torch import Tensor, nn


class ConditionalRandomField(nn.Module):
    """`allowed` [T + 1, T + 1] says which tag may follow which. Index T is start and end."""

    allowed: Tensor

    def __init__(self, allowed: Tensor) -> None:
        super().__init__()
        self.register_buffer("allowed", allowed, persistent=False)
        self.weights = nn.Parameter(torch.zeros(allowed.shape))

    def transitions(self) -> Tensor:
        return self.weights.masked_fill(~self.allowed, -1e4)

    def forward(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """The negative log-likelihood [B] of `tags` [B, L] under `emissions` [B, L, T].

        Every row of `mask` [B, L] starts with at least one true.
        """
        scores = self.transitions()
        between, start, end = scores[:-1, :-1], scores[-1, :-1], scores[:-1, -1]
        last = tags.gather(1, mask.sum(1, keepdim=True) - 1)[:, 0]
        path = start[tags[:, 0]] + end[last]
        path = path + (emissions.gather(2, tags[..., None])[..., 0] * mask).sum(1)
        path = path + (between[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum(1)
        first, *others = emissions.unbind(1)
        alpha = start + first
        for emission, real in zip(others, mask.unbind(1)[1:], strict=True):
            stepped = (alpha[:, :, None] + between).logsumexp(1) + emission
            alpha = torch.where(real[:, None], stepped, alpha)
        return (alpha + end).logsumexp(1) - path
