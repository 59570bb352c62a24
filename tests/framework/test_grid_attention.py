import pytest
import torch
from torch_geometric.nn import GATConv

from matie.modules.grid_attention import GridAttention


def paper_graph(height, width, caption):
    """The edges of DiSCoMaT's sections 6.1 and 6.3, as (from, to) on the grid with index 0."""
    cells = [(i, j) for i in range(1, height) for j in range(1, width)]
    edges = {(a, b) for a in cells for b in cells if a != b and (a[0] == b[0] or a[1] == b[1])}
    edges |= {((i, j), to) for i, j in cells for to in ((i, 0), (0, j), (0, 0))}
    if caption:
        edges |= {(line, (i, j)) for i, j in cells for line in ((i, 0), (0, j))}
        edges |= {((height, 0), line) for i, j in cells for line in ((i, 0), (0, j))}
    return torch.tensor([[i * width + j for i, j in edge] for edge in sorted(edges)]).T


@pytest.mark.parametrize("has_caption", [False, True])
@pytest.mark.parametrize(("height", "width"), [(2, 2), (4, 3), (3, 6)])
def test_dense_attention_equals_gatconv_whatever_the_padding(height, width, has_caption):
    torch.manual_seed(0)
    layer = GridAttention(input_size=5, head_size=3, heads=2)
    reference = GATConv(5, 3, heads=2, bias=False)
    reference.lin.weight.data = layer.project.weight.data
    reference.att_src.data, reference.att_dst.data = layer.as_source[None], layer.as_target[None]
    padded, caption = torch.randn(1, height + 2, width + 1, 5), torch.randn(1, 5)
    rows, columns = (
        torch.tensor([[0.0] + [1] * (n - 1) + [0] * pad]) for n, pad in ((height, 2), (width, 1))
    )

    nodes, said = layer(padded, rows, columns, caption if has_caption else None)

    flat = torch.cat([padded[0, :height, :width].flatten(0, 1), caption])
    expected = reference(flat, paper_graph(height, width, has_caption)) + layer.residual(flat)
    torch.testing.assert_close(nodes[0, :height, :width].flatten(0, 1), expected[:-1])
    if has_caption:
        torch.testing.assert_close(said[0], expected[-1])
