"""Named characters that publishers use beyond those of HTML."""

from html.entities import html5

_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_OTHERS = {"z.dbd": "=", "z.sbnd": "–", "z.tbnd": "≡", "z.rad": "•", "thinsp": " "}


def _iso_greek() -> dict[str, str]:
    """ISO 8879's Greek letters: "agr" is α and "Dgr" is Δ."""
    names = {}
    for offset, name in enumerate(_GREEK.split()):
        letter = chr(ord("α") + offset)
        names |= {f"{name}gr": letter, f"{name.upper()}gr": letter.upper()}
    return names


PUBLISHER_ENTITIES = _iso_greek() | _OTHERS


def entity_text(name: str) -> str | None:
    """The characters of `&name;`. A "b." before the name asks for bold."""
    name = name.removeprefix("b.")
    return html5.get(f"{name};") or PUBLISHER_ENTITIES.get(name)
