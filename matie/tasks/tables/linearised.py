"""The paper's TaPas-adapted baseline (appendix A.3): no graph, only a transformer."""

import torch
from torch import Tensor
from torch.nn import functional

from matie.modules.network import Tensors
from matie.modules.text_encoders import TransformerEncoder
from matie.tasks.tables.networks import Gnn2


class Linearised(Gnn2):
    """A cell is its first word piece plus its index embeddings; a line is the mean of its cells."""

    dynamic_axes = {"ids": 2, "mask": 2, "starts": 3, "rows": 2, "columns": 2}  # noqa: RUF012

    def nodes(self, inputs: Tensors) -> Tensor:
        assert isinstance(self.encoder, TransformerEncoder)
        states, starts = self.encoder.states(inputs["ids"], inputs["mask"]), inputs["starts"]
        table = torch.arange(starts.shape[0], device=starts.device)[:, None, None]
        cells = self.with_indices(states[table, starts])
        rows, columns = inputs["rows"][:, :, None, None], inputs["columns"][:, None, :, None]
        of_rows = (cells * columns).sum(2, keepdim=True) / columns.sum(2, keepdim=True)
        of_columns = (cells * rows).sum(1, keepdim=True) / rows.sum(1, keepdim=True)
        top = functional.pad(of_columns, (0, 0, 1, 0))
        return torch.cat([top, torch.cat([of_rows, cells], 2)], 1)
