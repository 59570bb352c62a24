"""Named characters that publishers use beyond those of HTML."""

from html.entities import html5

_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_OTHERS = {"z.dbd": "=", "z.sbnd": "–", "z.tbnd": "≡", "z.rad": "•", "thinsp": " "}
_GLYPHS = {
    "sbnd": "–", "dbnd": "=", "tbnd": "≡", "rad": "•", "single bond": "–", "double bond": "=",
    "triple bond": "≡", "thin space": " ", "radical dot": "•",
}  # fmt: skip
_SYMBOL_FONT = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-@£³´¸»×¢¥¹®·µÖ",
    "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ−≅≤≥×÷≈·′∞≠→•∝√",
)
#: Word stores that font's characters at U+F020 and up, and PDFs made with Word keep them there.
SYMBOL_PRIVATE_USE = {0xF000 + code: _SYMBOL_FONT.get(code, code) for code in range(32, 256)}


def _iso_greek() -> dict[str, str]:
    """ISO 8879's Greek letters: "agr" is α and "Dgr" is Δ."""
    names: dict[str, str] = {}
    for offset, name in enumerate(_GREEK.split()):
        letter = chr(ord("α") + offset)
        names |= {f"{name}gr": letter, f"{name.upper()}gr": letter.upper()}
    return names


PUBLISHER_ENTITIES = _iso_greek() | _OTHERS


def entity_text(name: str) -> str | None:
    """The characters of `&name;`. A "b." before the name asks for bold."""
    name = name.removeprefix("b.")
    return html5.get(f"{name};") or PUBLISHER_ENTITIES.get(name)


def glyph_text(name: str) -> str:
    """A character that a publisher draws as a picture, by Elsevier's name or the RSC's."""
    return next((text for start, text in _GLYPHS.items() if name.strip("[").startswith(start)), " ")


def symbol_font_text(text: str) -> str:
    """What `text` looks like in the Symbol font, where "m" is μ."""
    return text.translate(_SYMBOL_FONT).translate(SYMBOL_PRIVATE_USE)
