import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matie.text.substrings import Substrings

LETTERS = "abéσ"


@pytest.mark.parametrize("padding", [0, 500], ids=["short", "long"])
@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(LETTERS, min_size=1, max_size=6)), st.lists(st.integers(0, 9)))
def test_finds_every_occurrence(padding, strings, picks):
    text = " " * padding + "".join(
        [*strings, *LETTERS][pick % (len(strings) + 4)] for pick in picks
    )
    expected = {(i, s) for s in strings for i in range(len(text)) if text.startswith(s, i)}

    assert sorted(Substrings(strings).find(text)) == sorted(expected)
