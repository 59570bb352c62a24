"""The shipped screens, as `predict` and `extract` run them."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matie.core import Paper, load_archive
from matie.schema import Block, Document, DocumentBuilder, PropertyRecord, Records
from matie.tasks.screening.passages import Passages

VALUE = "It had a Tg of 105 °C."
FILLER = "The surface was smooth."


@pytest.fixture(scope="module")
def screen():
    return load_archive("pretrained:polymer_tg").model


def predict(model, *sentences):
    return model.predict([Paper(Document.from_text(" ".join(sentences)))])[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Polystyrene has a glass transition temperature of 100 °C.", "gtps"),
        ("The T g of PMMA is 378 K.", "gtps"),
        ("PDMS has a glass\u2010transition at −125\u00a0ºC.", "gtps"),
        ("Tgs of the polyimides lay between 240 and 270 ℃.", "gtps"),
        ("The SIS triblock copolymer has a Tg near -60 oC.", "gtps"),
        ("The copolymers showed a Tg of 80 °C.", "gt"),
        ("The Tg of 50P2O5-50PbO glass is 320 °C.", "gt"),
        ("The Tg of PLA rose by about 12 °C.", "gp"),
        ("The Tg of PLA was measured at 10 °C/min.", "gp"),
        ("The Tg of PLA was measured at 10 K min⁻¹.", "gp"),
        ("PLA showed no obvious glass transition below 300 °C.", "tp"),
        ("PLA had no glass transition, whereas PCL had one at -60 °C.", "gtps"),
        ("There was no change in the Tg of PLA (58 °C).", "gtps"),
        ("TGA shows that PLA is stable up to 300 °C.", "tp"),
        ("The Tgel of PEG was 33 °C.", "tp"),
        ("Polycrystalline films gave 50 MPa at 0.5 C.", ""),
        ("", ""),
    ],
)
def test_booleans(screen, text, expected):
    found = predict(screen, text)
    flags = (found.glass_transition, found.temperature, found.polymer, found.selected)
    assert "".join(letter for letter, flag in zip("gtps", flags, strict=True) if flag) == expected


@pytest.mark.parametrize(("gap", "materials"), [(0, ["PLA"]), (1, ["PLA"]), (2, [])])
@pytest.mark.parametrize("order", [1, -1])
def test_window_reaches_two_sentences(screen, gap, materials, order):
    found = predict(screen, *["We used PLA.", *[FILLER] * gap, VALUE][::order])
    assert [name for h in found.highlights for name in h.materials] == materials
    assert found.selected == bool(materials) == bool(found.highlights)


def test_nearest_polymer_wins(screen):
    (highlight,) = predict(screen, "We used PLA.", FILLER, VALUE, "It is PMMA.").highlights
    assert highlight.materials == ("PMMA",)
    assert [c.quote for c in highlight.context] == ["We used PLA.", FILLER, "It is PMMA."]


def test_unnamed_polymer_is_highlighted_but_not_selected(screen):
    found = predict(screen, "The copolymers showed a Tg of 80 °C.")
    assert [(h.materials, h.complete) for h in found.highlights] == [((), False)]
    assert not found.selected


def test_abbreviation_is_the_papers_own(screen):
    stated = "AHR has a Tg of 105 °C."
    found = predict(
        screen, "We made aliphatic hyperbranched epoxy resin (AHR).", *[FILLER] * 5, stated
    )
    (trigger,) = [t for t in found.highlights[0].triggers if t.entity == "polymer"]
    assert trigger.definition.quote == "aliphatic hyperbranched epoxy resin"
    assert not predict(screen, stated).selected


def test_acronym_may_be_redefined(screen):
    stated = "PC has a Tg of 158 K."
    assert predict(screen, stated).selected
    assert not predict(screen, "We used propylene carbonate (PC).", stated).selected


def test_label_introduced_after_a_noun(screen):
    found = predict(screen, "We made polyamides 3a and 3b.", *[FILLER] * 3, "Tg of 3b is 250 °C.")
    assert found.highlights[0].materials == ("3b",)


def test_window_crosses_paragraphs_but_not_captions(screen):
    builder = DocumentBuilder()
    builder.add_text("paragraph", "We used PLA.")
    builder.add_text("caption", "Images of PMMA. Scale bars differ.")
    builder.add_text("paragraph", VALUE)
    (highlight,) = screen.extract([Paper(builder.build())])[0].highlights
    assert highlight.materials == ("PLA",)


def test_highlight_lists_only_its_own_records(screen):
    document = Document.from_text("The Tg of PLA is 58 °C. It melts at 170 °C.")
    own, other = (
        PropertyRecord(
            document="",
            confidence=1,
            extractor="test",
            source=document.cite(0, start, end),
            property="temperature",
            unit="K",
            printed="",
        )
        for start, end in [(17, 22), (36, 42)]
    )
    (highlight,) = screen.extract([Paper(document, Records(properties=(own, other)))])[0].highlights
    assert (highlight.properties, highlight.property_ids) == ((own,), (own.id,))
    assert [t.source.quote for t in highlight.triggers] == ["Tg", "58 °C", "PLA"]
    assert highlight.id == screen.extract([Paper(document)])[0].highlights[0].id


PIECES = ["Tg", "T\u2009g", "glass–transition", "no", "105 °C", "−5\u00a0K", "by", "PLA", "(PLA)"]
PIECES += ["poly(", ")", "polymer", "IIb", ". The", "İ", "/min"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), max_size=4))
def test_shortcuts_change_nothing_and_quotes_are_exact(screen, paragraphs):
    blocks = tuple(Block(index=i, kind="paragraph", text=t) for i, t in enumerate(paragraphs))
    paper = Paper(Document(blocks=blocks))
    highlights = screen.extract([paper])[0].highlights
    assert highlights == screen.predict([paper])[0].highlights
    for h in highlights:
        for source in (h.source, *h.context, *(t.source for t in h.triggers)):
            assert source.quote == paragraphs[source.block][source.start : source.end] != ""
    for stage in ("majority", "label_model"):
        for sentence in Passages(paper.document):
            for entity in screen.entities.values():
                assert entity.holds(sentence, stage) == (entity.probability(sentence, stage) > 0.5)


@pytest.mark.parametrize(
    ("text", "selected"),
    [
        ("ZnO has a direct bandgap of 3.37 eV.", True),
        ("The E g opt of P1 is 1.6–1.8 eV.", True),
        ("A band-gap of 340 meV opens.", True),
        ("From the band gap, the LUMO is −3.4 eV.", False),
        ("The band gap widens with doping.", False),
        ("The peak lies at 2.1 eV.", False),
    ],
)
def test_band_gap(text, selected):
    assert predict(load_archive("pretrained:band_gap_screen").model, text).selected == selected


@pytest.mark.parametrize("stage", ["label_model", "svm"])
def test_predict_prints_booleans_without_training_libraries(stage):
    script = (
        "import sys; from matie.commands.main import main; main(sys.argv[1:]);"
        "assert not {'snorkel', 'torch', 'sklearn', 'scipy'} & sys.modules.keys()"
    )
    overrides = json.dumps({"model.decide_by": stage})
    done = subprocess.run(
        [sys.executable, "-c", script, "predict", "pretrained:polymer_tg", "-", "-o", overrides],
        input=json.dumps({"text": "The films were annealed at 120 °C for 2 h."}).encode(),
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout) == {
        "document": "stdin:1",
        "glass_transition": False,
        "temperature": True,
        "polymer": False,
        "selected": False,
        "highlights": [],
    }
