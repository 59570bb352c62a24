"""The names of materials: where they end, and which only point at one."""

import re
from functools import lru_cache

from matie.chemistry.elements import ELEMENT_NAMES
from matie.text.fold import fold

_GENERIC = re.compile(
    r"(?:a|above|alloy|all|amount|and|as|batch|billet|blend|block|both|bulk|cake|carbonate|ceramic"
    r"|charge|chemical|component|composite|composition|compound|constituent|content|crystal|dis[ck]"
    r"|dispersion|dried|each|element|fib(?:re|er)|filtrate|film|final|foil|form|gel|glass|green|high"
    r"|ingot|ingredient|initial|it|layer|liquid|mass|material|melt|metal|mix|mixed|mixture|monomer"
    r"|(?:nano)?particle|np|obtained|of|oxide|paste|pellet|phase|piece|plate|polycrystal(?:line)?"
    r"|powder"
    r"|precipitate|precursor|prepared|product|purity|raw|reactant|reaction|reagent|residue"
    r"|result(?:ant|ing)|ribbon|rod|salt|sample|sheet|single|slurry|sol|solid|solution|solvent|source"
    r"|specimen|starting|structure|substance|substrate|suspension|system|target|that|the|them|these"
    r"|they|thin|this|which)(?:e?s)?"
)
_SOLVENT = re.compile(
    r"\b(?:water|H2O|m?ethanol|(?:iso)?propanol|alcohol|acetone|toluene|hexanes?|chloroform|IPA|THF"
    r"|DMF|DMSO|NMP|acetonitrile|dichloromethane|CH2Cl2|EtOH|MeOH)$"
)
#: "Solution A" and the like.
LABEL = re.compile(r"\b(?i:solution|suspension|mixture|sol) (?:[A-D]|II?I?|[1-4](?![\d.]))\b")

_RUN = re.compile(r"(?:[\w·′'+-]|[.,](?=\d)|,(?=[A-Z]['′]?-)|[(\[][^\s()\[\]%]{1,24}[)\]])+")
_MODIFIERS = ("-based", "-doped", "-coated", "-filled", "-rich", "-free")
_ASIDE = re.compile(r"\([^()]*\)")
_SECOND_WORD = (
    r"(?!(?:substr|precipit|intermedi|filtr|evapor|provi|compos|[io][nu]t?s|besi|elimin|separ|gener"
    r"|facilit|indic|promo|cre|pl|st|r|sl|s)(?:ate|ide|ite)\b)"
    r"(?:[a-z]+(?:ate|ide|ite)|acid|alcohol|black|glycol)\b"
)
_GOES_ON = re.compile(rf"(?: (?:\([IV]+\) )?{_SECOND_WORD}){{0,3}}")
_FIRST_WORD = re.compile(r"\b([A-Za-z]+) (?:\([IV]+\) )?$")


@lru_cache(maxsize=1 << 12)
def name_key(name: str) -> str:
    """The same for two spellings of one name. Case counts in formulas."""
    name = fold(name).replace(" ", "")
    return name.lower() if name[1:].islower() and len(name) > 2 else name


@lru_cache(maxsize=1 << 12)
def is_generic(name: str) -> bool:
    """Whether it only points at a material: "the mixture", "starting powders"."""
    words = (w if w in ("As", "Al") else w.lower() for w in re.findall(r"\w+", name))
    return all(map(_GENERIC.fullmatch, words)) or bool(LABEL.fullmatch(name))


def is_solvent(name: str) -> bool:
    return bool(_SOLVENT.search(name)) and "·" not in fold(name)


def whole_name(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens part of a name to all of it: "LiOH" to "LiOH·H2O", "sodium" to "sodium chloride"."""
    offset = max(start - 100, 0)
    near = fold(text[offset : end + 100])
    start, end = start - offset, end - offset
    if near.count("(", start, end) > near.count(")", start, end):
        cut = near.rfind(" (", start, end)
        end = cut if cut > 0 else end + near.startswith(")", end)
    for run in _RUN.finditer(near):
        if run.start() >= end:
            break
        if start < run.end() and not run[0].endswith(_MODIFIERS):
            aside = bool(_ASIDE.fullmatch(run[0]))
            start, end = min(start, run.start() + aside), max(end, run.end() - aside)
    if not is_generic(near[start:end]) or near[start:end] in ("oxide", "carbonate"):
        if near[start + 1 : end].islower() and (more := _GOES_ON.match(near, end)):
            end = more.end()
        if re.match(_SECOND_WORD, near[start:]) and (first := _FIRST_WORD.search(near, 0, start)):
            word = first[1].lower()
            if word in ELEMENT_NAMES or word.endswith(("ium", "yl", "ic", "ene")):
                start = first.start()
    return offset + start, offset + end
