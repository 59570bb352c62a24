import periodictable
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from matie.chemistry.composition import (
    find_expressions,
    find_telling,
    is_telling,
    parse_composition,
)
from matie.chemistry.elements import ELEMENT_NAMES, ELEMENTS
from matie.chemistry.formula import parse_formula
from matie.text.fold import fold

COMPOUNDS = ["SiO2", "Na2O", "CaO", "B2O3", "AgI", "GeS2", "Sr(PO3)2", "HoF3", "Li3PO4", "PbCl2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("40Bi2O3 * 60B2O3", {"Bi2O3": 40, "B2O3": 60}),
        ("(40Bi2O3+60B2O3)30-(AgI+AgCl)70", {"Bi2O3": 12, "B2O3": 18, "AgI": 35, "AgCl": 35}),
        ("40Bi2O3,30B2O3,30(AgI:2AgCl)", {"Bi2O3": 40, "B2O3": 30, "AgI": 10, "AgCl": 20}),
        ("0.25Na₂O–0.75SiO₂", {"Na2O": 25, "SiO2": 75}),
        ("0.5SiO2.0.5Na2O", {"SiO2": 50, "Na2O": 50}),
        ("30PbCl270ZnO", {"PbCl2": 30, "ZnO": 70}),
        ("20,5K2O-79,5GeO2", {"K2O": 20.5, "GeO2": 79.5}),
        ("K2O·3SiO2", {"K2O": 25, "SiO2": 75}),
        ("SiO2 72%, K2O 16%, CaO 12%", {"SiO2": 72, "K2O": 16, "CaO": 12}),
        ("P2O5 (45)-BaO (55)", {"P2O5": 45, "BaO": 55}),
        ("GeSe2-Sb2Se3 (60:40)", {"GeSe2": 60, "Sb2Se3": 40}),
        ("(75TeO2-25ZnO)+1Er2O3", {"TeO2": 75, "ZnO": 25, "Er2O3": 1}),
        ("(Cu60Hf40)90Al10", {"Cu": 54, "Hf": 36, "Al": 10}),
        ("Ge 15 Te 85", {"Ge": 15, "Te": 85}),
        ("CoCrFeNi", {"Co": 25, "Cr": 25, "Fe": 25, "Ni": 25}),
        ("Ti–6Al–4V", {"Ti": 90, "Al": 6, "V": 4}),
        ("ZrO2-3 mol% Y2O3", {"ZrO2": 97, "Y2O3": 3}),
    ],
)
def test_amounts(text, expected):
    assert parse_composition(text).amounts() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("xLi2O·(100−x)B2O3", {"x": 30}, {"Li2O": 30, "B2O3": 70}),
        ("60P2O5-xCaO-(40-x)PbO", {"x": 0}, {"P2O5": 60, "PbO": 40}),
        ("(50-x/2)K2O-xCuO-(50-x/2)P2O5", {"x": 10}, {"K2O": 45, "CuO": 10, "P2O5": 45}),
        ("(30− X)K2O-XPbO-70B2O3", {"x": 5}, {"K2O": 25, "PbO": 5, "B2O3": 70}),
        ("Zr60-xNbxCu40", {"x": 4}, {"Zr": 56, "Nb": 4, "Cu": 40}),
        ("Ge1-x-ySbxSey", {"x": 0.1, "y": 0.6}, {"Ge": 30, "Sb": 10, "Se": 60}),
        ("[(K2O)x(Cs2O)1-x]y(B2O3)1-y", {"x": 0.5, "y": 0.2}, {"K2O": 10, "Cs2O": 10, "B2O3": 80}),
        ("AgI(x)-AgPO3(1-x)", {"x": 0.3}, {"AgI": 30, "AgPO3": 70}),
        ("xR2O-(1-x)SiO2", {"x": 0.2}, {"Rb2O": 20, "SiO2": 80}),
    ],
)
def test_variables(text, values, expected):
    assert parse_composition(text).amounts(values, {"R": "Rb"}) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("xK2O-(20-x)SiO2", {"x": 30}),
        ("xK2O-(1-x)SiO2", {}),
        ("25R2O-75SiO2", {}),
        ("K2O-SiO2", {}),
    ],
    ids=["negative", "unbound", "placeholder", "system"],
)
def test_no_amounts_are_guessed(text, values):
    assert parse_composition(text).amounts(values) is None


def test_a_dopant_on_another_basis_is_not_added_in():
    expression = parse_composition("70TeO2-30ZnO + 1 wt% Er2O3")
    assert expression.amounts() == {"TeO2": 70, "ZnO": 30}
    assert (expression.basis, expression.meaning.additions) == (None, (("Er2O3", "1 wt%"),))


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("NS2: 33Na2O-67SiO2", "33Na2O-67SiO2"),
        ("a glass, g-As40S60-HT, was", "As40S60"),
        ("Alloy 4 (Zr60Cu40) at 300 °C", "(Zr60Cu40)"),
    ],
)
def test_labels_are_no_part_of_an_expression(text, quote):
    assert [text[e.start : e.end] for e in find_expressions(text) if e.whole] == [quote]


@given(
    st.lists(st.sampled_from(COMPOUNDS), min_size=2, max_size=5, unique=True),
    st.lists(st.integers(1, 999), min_size=4, max_size=4, unique=True),
    st.sampled_from(["-", "–", " + ", "·", ":", ", ", " "]),
    st.sampled_from(["{1}{0}", "{1} {0}", "{1} mol% {0}", "({0}){1}"]),
)
def test_written_mixtures_are_read_back_in_running_text(names, cuts, separator, form):
    edges = [0, *sorted(cuts[: len(names) - 1]), 1000]
    expected = {name: (b - a) / 10 for name, a, b in zip(names, edges, edges[1:], strict=False)}
    separator = "-" if form.startswith("(") else separator
    written = separator.join(form.format(name, f"{x:g}") for name, x in expected.items())

    (found,) = find_expressions(f"We melted {written} in air.")

    assert (found.start, found.end) == (10, 10 + len(written))
    assert found.amounts() == pytest.approx(expected)


@given(
    st.lists(
        st.sampled_from([*"()[]-+·:,./ %xy019", "Si", "O", "R", "mol%", "100", "=", "Er3+"]),
        max_size=25,
    )
)
def test_any_text_parses_without_error_into_ordered_spans(tokens):
    text, end = "".join(tokens), 0
    for expression in find_expressions(text):
        assert end <= expression.start < expression.end <= len(text)
        end = expression.end
        assert all(x > 0 for x in (expression.amounts({"x": 0.5, "y": 0.25}) or {}).values())


@pytest.mark.parametrize("text", ["(" * 500 + "SiO2", "(x" * 250 + "SiO2", "5SiO2" * 5000])
def test_deep_or_long_input_gives_no_composition(text):
    assert not any(expression.whole for expression in find_expressions(text))


@given(
    st.lists(
        st.tuples(st.sampled_from(sorted(ELEMENTS)), st.integers(1, 12)), min_size=2, max_size=5
    ),
    st.integers(2, 4),
)
def test_formulas_agree_with_periodictable(atoms, times):
    first, *rest = (f"{symbol}{count}" for symbol, count in atoms)
    formula = f"{first}({''.join(rest)}){times}"
    expected = {element.symbol: n for element, n in periodictable.formula(formula).atoms.items()}
    assert parse_formula(formula) == expected


def test_hydrates_and_non_formulas():
    assert (
        parse_formula("CuSO4·5H2O")
        == parse_formula("CuSO4.5H2O")
        == {"Cu": 1, "S": 1, "O": 9, "H": 10}
    )
    assert [parse_formula(text) for text in ("", "Xy2", "Ca(OH", "glass", "()")] == [None] * 5


def test_element_names_agree_with_periodictable():
    assert {
        e.name: e.symbol for e in periodictable.elements if 0 < e.number < 97
    }.items() <= ELEMENT_NAMES.items()


@given(st.text())
def test_folding_keeps_offsets(text):
    assert len(fold(text)) == len(text)


@given(
    st.lists(
        st.sampled_from([*COMPOUNDS, *"Ge Se O ( ) - / . x 0 1 2 20 80 0.5 % ±".split(), " "]),  # noqa: SIM905
        max_size=8,
    )
)
@example(["95AgI5PbCl2"])
@example(["Na2OSiO2"])
def test_the_quick_search_misses_no_telling_expression(pieces):
    text = "".join(pieces)
    assert find_telling(text) == [*filter(is_telling, find_expressions(text))]
