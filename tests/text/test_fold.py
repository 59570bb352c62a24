import pytest

from matie.text.fold import fold, lowered


@pytest.mark.parametrize("times", [1, 100], ids=["short", "long"])
@pytest.mark.parametrize(
    ("printed", "plain"),
    [("Fe₂O₃\u00a0−\t5 µm, α", "Fe2O3 - 5 μm, α"), ("a\tb\r\n", "a b  "), ("", "")],
)
def test_fold_keeps_offsets(printed, plain, times):
    assert fold(printed * times) == plain * times


def test_lowered_keeps_offsets():
    assert lowered("İzmir Tg") == "izmir tg"
