"""Graph attention (Veličković et al. 2018) on a table's graph, computed on the dense grid."""

import torch
from torch import Tensor, nn
from torch.nn import functional

#: Added to the score of a missing edge. It must fit in half precision.
_EXCLUDED = -1e4


class GridAttention(nn.Module):
    """One GAT layer over DiSCoMaT's graph (section 6.1), with a residual connection.

    Nodes lie on a grid of (rows + 1) x (columns + 1): the table at (0, 0), rows at (i, 0),
    columns at (0, j), and cells elsewhere. Every node attends to itself. A cell attends to the
    cells of its row and column, and a row, column or table node to its cells. With a caption
    (section 6.3), row and column nodes attend to the caption, and cells to their row and column
    nodes.
    """

    def __init__(self, *, input_size: int, head_size: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_size = heads, head_size
        self.project = nn.Linear(input_size, heads * head_size, bias=False)
        self.as_source = nn.Parameter(nn.init.xavier_uniform_(torch.empty(heads, head_size)))
        self.as_target = nn.Parameter(nn.init.xavier_uniform_(torch.empty(heads, head_size)))
        same = input_size == heads * head_size
        self.residual = nn.Identity() if same else nn.Linear(input_size, heads * head_size)

    def forward(
        self, nodes: Tensor, rows: Tensor, columns: Tensor, caption: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        """New nodes [B, R, C, heads * head_size] and caption [B, heads * head_size].

        `nodes` is [B, R, C, input_size]. `rows` [B, R] and `columns` [B, C] are 1 for the lines
        of the table, and 0 for padding and for index 0.
        """
        values = self.project(nodes).unflatten(-1, (self.heads, self.head_size))
        values = values.permute(0, 3, 1, 2, 4)  # [B, H, R, C, D]
        source = (values * self.as_source[:, None, None]).sum(-1)
        target = (values * self.as_target[:, None, None]).sum(-1)
        height, width = nodes.shape[1], nodes.shape[2]
        i, j = torch.arange(height, device=nodes.device), torch.arange(width, device=nodes.device)
        first_row, first_column = (i == 0).to(nodes.dtype), (j == 0).to(nodes.dtype)
        lines = float(caption is not None)

        def scores(from_: Tensor, to: Tensor, allowed: Tensor) -> Tensor:
            return functional.leaky_relu(from_ + to, 0.2) + (1 - allowed) * _EXCLUDED

        # Along a row: [B, H, R, C, C]. The row of index 0 holds column nodes, which are not joined.
        other_column = (j[:, None] != j).to(nodes.dtype)
        in_row = (columns + lines * first_column)[:, None, None, None] * other_column
        in_row = in_row * (1 - first_row)[:, None, None]
        other_row = (i[:, None] != i).to(nodes.dtype)
        in_column = (rows + lines * first_row)[:, None, None, None] * other_row[:, None]
        in_column = in_column * (1 - first_column)[:, None]
        parts = [
            scores(source[..., None, :], target[..., None], in_row),
            scores(source.transpose(2, 3)[:, :, None], target[..., None], in_column),
            functional.leaky_relu(source + target, 0.2)[..., None],
        ]
        if caption is not None:
            said = self.project(caption).unflatten(-1, (self.heads, self.head_size))
            is_line = (first_row[:, None] - first_column).abs()
            from_caption = (said * self.as_source).sum(-1)[..., None, None]
            parts.append(scores(from_caption, target, is_line)[..., None])
        weights = torch.cat(parts, -1).softmax(-1)
        down = weights[..., width : width + height].transpose(2, 3) @ values.transpose(2, 3)
        mixed = weights[..., :width] @ values + down.transpose(2, 3)
        mixed = mixed + weights[..., width + height, None] * values
        if caption is not None:
            mixed = mixed + weights[..., -1:] * said[:, :, None, None]
            caption = said.flatten(1) + self.residual(caption)

        corner = first_row[:, None] * first_column
        in_table = (rows[:, :, None] * columns[:, None] + corner)[:, None]
        whole = scores(source, target[:, :, :1, :1], in_table).flatten(2).softmax(-1)
        table = (whole[:, :, None] @ values.flatten(2, 3))[:, :, None]
        mixed = torch.where(corner[..., None] > 0, table, mixed)
        return mixed.permute(0, 2, 3, 1, 4).flatten(3) + self.residual(nodes), caption
