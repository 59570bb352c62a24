"""Mentions of materials in a sentence's plain view (see `materials_view`)."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from matie.chemistry.elements import ELEMENT_NAMES, ELEMENTS
from matie.chemistry.materials_lexicon import KINDS, Kind, compound_names, kind_of, word_lists
from matie.chemistry.materials_variables import Variable, variable_after
from matie.chemistry.polymers import find_polymers

_WORD = re.compile(r"(?:[^\s—;:]|(?<![a-z]{3}):)+")
_BRACKET = re.compile(r"[()\[\]{}]")
#: What is hyphenated to a name and is no part of it.
_TAIL = re.compile(r"(?:-(?:[A-Z]?[a-z]{4,}|[Ii]on|to|on))+$|'s$")
_DOPANT = re.compile(
    r"(?:[\d.]+ ?(?:(?:at|mol|wt)\.? ?)?% )?(?:[A-Z(][\w/,()+⁺²³⁴⁵]*|[a-z]+(?:um|on|en|ine|ur|er))"
    r"[- ](?:co-?)?(?:doped|substituted|implanted|modified|stabili[sz]ed|intercalated) $"
)
_LABEL_LEAD = re.compile(r"(?:Fig(?:ure)?s?|Tables?|Eqs?|Refs?|Scheme|Section|Note)\b\.? ?$", re.I)
_SAMPLE_LEAD = re.compile(
    r"\b(?:sample|glass|specimen|compound|alloy|composition|polymer|film|complex)(?:e?s)? "
    r"(?:(?:no\.|#) ?)?(?:\w{1,3}(?:, |,? and )){0,8}$",
    re.I,
)
_LIST_JOINT = re.compile(r"-?(?:,? (?:and|or) |, )$")
_INGREDIENT_TAILS = (
    "containing",
    "free",
    "rich",
    "poor",
    "deficient",
    "ion",
    "concentration",
    "content",
    "site",
    "doping",
    "terminated",
)
_INGREDIENT_AFTER = re.compile(
    r" (?:\(?(?:content|concentration|ratio|addition|doping|dopant|substitution|incorporation|ion"
    r"|cation|anion|atom|site|vacanc(?:y|ie)|unit|group|bond|flux|atmosphere|precursor|loading|moment"
    r"|impurit(?:y|ie)|crucible|buffer|salt|(?:metal )?batter(?:y|ie)|additive|contact|deficiency|partial)s?\b|[3-5][dfp]\b|[12][sp]\b)"
)
_INGREDIENT_BEFORE = re.compile(
    r"(?:\d ?(?:(?:at|mol|wt|vol)\.? ?)?% (?:of )?|(?:addition|concentration|amount|content"
    r"|incorporation|substitution)s? of |(?:in|de)crease (?:in|of) |(?:in|de)creasing |dop(?:ed|ing) with |(?:versus|vs\.?) )$"
)
_CHEMICAL_ENDING = re.compile(r"\d,\d|(?:ene|ole|one|ide|ine|ate|ite|nanotube|phosphorus|acid)s?$")
_NO_MATERIAL = re.compile(
    r"(?:[ts]ion|sis|[^l]y|ics|ment|ance|ence|ing|ure|ism|meter|scope|(?<!ac)tor|method|cell|device|effect"
    r"|state|band|gap|level|edge|wave|field|point|index|ratio|rate|spectra|spectrum|model|functional"
    r"|potential|orbital|maximum|minimum|strength|modulus|stress|voltage|current|coefficient|square"
    r"|diode|laser|layer|zone|mode|order|phase|ie|test|process|weight|size|area|time|loss|Carlo)s?$"
)
_ENGLISH = frozenset(["In", "As", "At", "He", "Be", "No", "I", "Am", "lead", "Lead", "Pa", "Re"])


@dataclass(frozen=True)
class Material:
    """Characters [start, end). `head` is the name without its dopants, form or synonym.

    `attached` is set where the name only qualifies something, as in "ZnO-based". `variable`
    lists what a formula's variable stands for.
    """

    start: int
    end: int
    name: str
    head: str
    kind: Kind
    attached: str = ""
    synonym: str = ""
    variable: Variable | None = None


def find_materials(
    text: str, abbreviations: Mapping[str, str] | None = None, samples: Container[str] = ()
) -> list[Material]:
    """The mentions in order. A name and its bracketed synonym are one mention.

    `abbreviations` maps the paper's short forms to their long ones, and `samples` holds the
    sample IDs of its tables.

    >>> [m.name for m in find_materials("XRD of pure and Mn-doped zinc oxide (ZnO) on Si.")]
    ['pure zinc oxide (ZnO)', 'Mn-doped zinc oxide (ZnO)', 'Si']
    """
    defined = abbreviations or {}
    found = [*_words(text, defined, samples), *_names(text)]
    found += [
        Material(a, b, text[a:b], text[a:b], "polymer") for a, b in find_polymers(text, defined)
    ]
    mentions: list[Material] = []
    for mention in _with_synonyms(text, _merged(text, found)):
        mention = _with_modifiers(text, mention)
        while mentions and mentions[-1].start >= mention.start:
            mentions.pop()
        if mentions and mentions[-1].end > mention.start:
            continue
        if variable := variable_after(text, mention.head, mention.end):
            mention = replace(mention, end=variable.end, variable=variable)
        mentions += _sharing_head(text, mention, mentions)
    return [_with_formula(m, text) for m in mentions if not _is_ingredient(text, m)]


def _is_ingredient(text: str, mention: Material) -> bool:
    """Whether the sentence speaks of an amount of it in something else: "5 mol% Fe2O3"."""
    if mention.kind == "sample" or "doped" in mention.name or "/" in mention.name:
        return False
    return bool(
        mention.attached.lower() in _INGREDIENT_TAILS
        or _INGREDIENT_AFTER.match(text, mention.end)
        or _INGREDIENT_BEFORE.search(text, max(0, mention.start - 24), mention.start)
    )


@lru_cache(maxsize=4096)
def _kind_of_short_form(long_form: str) -> Kind | None:
    """What an abbreviation of these words is: a material, perhaps one, or something else."""
    if _NO_MATERIAL.search(long_form):
        return None
    named = any(m.kind not in ("label", "element") for m in find_materials(long_form))
    return "defined" if named or _CHEMICAL_ENDING.search(long_form) else "label"


def _words(text: str, defined: Mapping[str, str], samples: Container[str]) -> Iterator[Material]:
    for match in _WORD.finditer(text):
        offset, word, attached = _trimmed(match[0])
        if not word:
            continue
        start = match.start() + offset
        kind = kind_of(word)
        if word in samples and (kind or not word.isalpha() or len(word) < 3 or word.isupper()):
            plain = len(word) == 1 or not any(map(str.isalpha, word)) or word in _ENGLISH
            if not plain or _SAMPLE_LEAD.search(text, max(0, start - 60), start):
                kind = "sample"
        elif kind in ("label", None) or word.isupper():
            if long := defined.get(word) or defined.get(word.removesuffix("s")):
                listed = word in word_lists()["not_materials"] and not find_polymers(long)
                kind = None if listed else _kind_of_short_form(long)
            elif kind is None and re.fullmatch(r"[A-Z]|\d{1,2}[a-z]?|[IVX]{2,3}", word):
                kind = "label" if _SAMPLE_LEAD.search(text, max(0, start - 60), start) else None
        if kind and not _is_other(text, word, start, kind):
            yield Material(start, start + len(word), word, word, kind, attached)


@lru_cache(maxsize=65536)
def _trimmed(word: str) -> tuple[int, str, str]:
    """A word without punctuation or loose brackets: its offset, itself, and its tail."""
    offset = len(word) - len(word.lstrip("\"“‘'-,:"))
    word = re.sub(r"\[[\d,-]+\](?=\W*$)|(?<=\w[.,])\d+(?:[,-]\d+)+$", "", word[offset:])
    word = word.rstrip(".,:?!\"”’'-†*")
    opened: list[int] = []
    for bracket in _BRACKET.finditer(word):
        if bracket[0] in "([{":
            opened.append(bracket.start())
        elif not opened:
            return _shifted(offset, word[: bracket.start()])
        elif opened.pop() == 0 and bracket.end() == len(word):
            return _shifted(offset + 1, word[1:-1])
    if opened:
        return _shifted(offset, word[: opened[0]]) if opened[0] else _shifted(offset + 1, word[1:])
    tail = _TAIL.search(word)
    if tail and tail[0] != "-glass" and not kind_of(tail[0].rpartition("-")[2]):
        return offset, word[: tail.start()], tail[0].lstrip("-")
    return offset, word, ""


def _shifted(offset: int, word: str) -> tuple[int, str, str]:
    more, word, tail = _trimmed(word[:400])
    return offset + more, word, tail


def _is_other(text: str, word: str, start: int, kind: Kind) -> bool:
    """Whether the word is here English, a unit, a variable or a figure's number."""
    before, after = text[max(0, start - 12) : start], text[start + len(word) :][:12]
    if _LABEL_LEAD.search(before) or (re.match(r" ?[=≈<>]", after) and kind != "formula"):
        return True
    if kind != "element":
        return False
    if after.startswith((" blende", "-blende")):
        return True
    if word in _ENGLISH and not re.match(r"[,)]| (?:and|is|has|films?)\b", after):
        return True
    if len(word) == 1 and _SAMPLE_LEAD.search(before):
        return False
    return len(word) == 1 and not re.match(r"[- ](?:co-?)?doped|-?,|-? and", after)


def _names(text: str) -> Iterator[Material]:
    lower = text.lower()
    if len(lower) != len(text) or not re.search(
        r"ide|ate|ite|steel|glass|alloy|nanot|ia\b|iron|garn|cyan|[a-z] ?\d{3}", lower
    ):
        return
    position, pattern = 0, compound_names()
    for word in re.finditer(r"(?<![a-z\d])\w", lower):
        if word.start() >= position and (match := pattern.match(lower, word.start())):
            start, position = match.span()
            yield Material(start, position, text[start:position], text[start:position], "name")


def _merged(text: str, found: list[Material]) -> list[Material]:
    """Joins mentions that overlap, such as a polymer and the blend "PEO/LiClO4" around it."""
    merged: list[Material] = []
    for mention in sorted(found, key=lambda m: (m.start, -m.end, KINDS.index(m.kind))):
        if merged and mention.start < (last := merged[-1]).end:
            end = max(last.end, mention.end)
            kind = min(last.kind, mention.kind, key=KINDS.index)
            name = text[last.start : end]
            merged[-1] = Material(
                last.start, end, name, name, kind, last.attached or mention.attached
            )
        else:
            merged.append(mention)
    return merged


def _with_synonyms(text: str, mentions: list[Material]) -> Iterator[Material]:
    """Joins "zinc oxide (ZnO)", "copper hydride CuH" and "PMMA / TiO2"."""
    pending = None
    for mention in mentions:
        if pending is None:
            pending = mention
            continue
        between, end = text[pending.end : mention.start], mention.end
        spelt = pending.kind in ("name", "polymer") or pending.head.lower() in ELEMENT_NAMES
        if (
            re.fullmatch(r"(?: [a-z]+)? \(", between)
            and text[end : end + 1] in (")", ",")
            and (between == " (" or mention.kind == "defined")
            and (
                spelt
                or mention.kind in ("label", "defined")
                or pending.kind in ("label", "defined", "sample")
            )
        ):
            closed = text[end] == ")"
            name = text[pending.start : end] + ")"
        elif (between == " " and spelt and mention.kind == "formula") or between in (" / ", ": "):
            if between == ": " and {pending.kind, mention.kind} - {"label", "polymer", "defined"}:
                yield pending
                pending = mention
                continue
            closed, name = False, text[pending.start : end]
        else:
            yield pending
            pending = mention
            continue
        first, second = sorted((pending, mention), key=lambda m: KINDS.index(m.kind))
        whole = between in (" / ", ": ")
        pending = Material(
            pending.start,
            end + closed,
            name,
            name if whole else first.head,
            first.kind,
            mention.attached,
            "" if whole else second.head,
        )
    if pending:
        yield pending


def _modifier_before(text: str, start: int, forms: Container[str]) -> int | None:
    """Where a dopant or one of `forms` starts that ends with a space just before `start`."""
    floor = max(0, start - 50)
    if text.endswith("ed ", 0, start) and (dopant := _DOPANT.search(text, floor, start)):
        if dopant.start() == 0 or not text[dopant.start() - 1].isalnum():
            return dopant.start()
    begin = text.rfind(" ", floor, max(0, start - 1)) + 1
    return begin if text[begin:start].lower().removesuffix(" ") in forms and begin < start else None


def _with_modifiers(text: str, mention: Material) -> Material:
    start = mention.start
    for _ in range(3):
        if (begin := _modifier_before(text, start, word_lists()["forms"])) is None:
            break
        start = begin
    if start == mention.start:
        return mention
    kind = "name" if mention.kind == "element" else mention.kind
    return replace(mention, start=start, name=text[start : mention.start] + mention.name, kind=kind)


def _sharing_head(text: str, mention: Material, earlier: list[Material]) -> list[Material]:
    """Spells out "pure, Al- and Ga-doped ZnO". Takes the mentions that it replaces off `earlier`."""
    lists, members = word_lists(), [mention]
    at = mention.name.lower().rfind("doped ") + 6
    doped, bare = at > 5, mention.name[mention.name.find(mention.head) :]
    if not doped and mention.name.partition(" ")[0].lower() not in lists["forms"]:
        return members
    bare = mention.name[at:] if doped else mention.name.partition(" ")[2] or bare
    start = mention.start
    while joint := _LIST_JOINT.search(text, max(0, start - 8), start):
        end = joint.start()
        begin = _modifier_before(text[:end] + " ", end + 1, lists["forms"] | lists["plain_forms"])
        if begin is not None:
            modifier = text[begin:end]
        elif (
            doped
            and (last := re.search(r"(?<!\w)[A-Z][a-z]?$", text[:end][-4:]))
            and last[0] in ELEMENTS
        ):
            begin, modifier = end - len(last[0]), f"{last[0]}-doped"
        else:
            break
        while earlier and earlier[-1].end > begin:
            earlier.pop()
        members.insert(0, replace(mention, start=begin, end=end, name=f"{modifier} {bare}"))
        start = begin
    return members


def _with_formula(mention: Material, text: str) -> Material:
    """Names a lone "anatase" with its formula, where the sentence gives that."""
    formula = word_lists()["polymorphs"].get(mention.name.lower())
    if formula is None or formula not in text:
        return mention
    return replace(mention, name=f"{mention.name} {formula}", head=formula)
