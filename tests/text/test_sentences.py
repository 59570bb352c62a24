import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matie.text.sentences import split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "It has 5 wt.% Cr and 2 at. % Ni.|It melts.",
        "Adding 5 wt. Al2O3 helps (Fig. 2).|See Figs. 3 and 4, Eq. (2) and ref. 12.",
        "It was held for ca. 5 h, e.g. 5.2 h, i.e. Overnight.|It set.",
        "The glass 0.5Na2O.0.5SiO2 was cast.|0.3Na2O.0.7SiO2 was not.",
        "It melts at 900 K.|Na2O lowers this to 500 °C.|α-Fe2O3 forms.",
        "It is doped with Ca.|Mg is absent, as is Co.|Fe is not.",
        "Li et al. [3] and Wu et al. (2019) agree.|So do Ito et al.|The gap is wide.",
        "It came from Acme Co. Ltd. (Tokyo) and Dr. J. R. Smith.|It was pure.",
        "It rose to 2.5.[12]|Why?|“Nobody knows.”|pH matters.",
        "1. Mix the powders.|2. Heat them.",
    ],
)
def test_splits_only_at_the_bars(marked):
    text = marked.replace("|", " ")
    assert [text[start:end] for start, end in split_sentences(text)] == marked.split("|")


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet="aA1.?) \n[]", max_size=40))
def test_sentences_cover_everything_but_white_space(text):
    sentences = [text[start:end] for start, end in split_sentences(text)]

    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert " ".join(sentences).split() == text.split()


def test_a_caller_may_change_the_spans():
    split_sentences("It melts. It boils.").clear()
    assert split_sentences("It melts. It boils.") == [(0, 9), (10, 19)]
