"""Numbers beside a property's name that are not its value, whatever the patterns say."""

import re
from collections.abc import Sequence
from functools import cache

from matie.chemistry.quantities import Quantity
from matie.tasks.properties.specifiers import Specifier

_REACH = 90
_HEDGE = (
    r"(?: (?:an?|about|around|approximately|nearly|almost|only|just|some|roughly|as \w+ as|~))*"
)
_CHANGE = (
    r"(?:increase|decrease|increment|decrement|reduction|shift|change|difference|drop|rise|gain"
    r"|enhancement|improvement|narrowing|widening|shrinkage|variation|depression|elevation|offset"
    r"|error|uncertainty|accuracy|precision|deviation|discrepancy|correction|renormali[sz]ation"
    r"|loss|deficit|contrast|modulation|mismatch|underestimation|overestimation|lowering|jump"
    r"|step|spread|suppression|resolution|rate)s?"
)
_PROCESS = (
    r"(?:anneal|sinter|calcin|heat|reheat|cool|dr(?:y|ie)|grow|deposit|quench|cur(?:e|ing)|fir(?:e|ing)"
    r"|treat|ag(?:ed|e?ing)|temper(?:ed|ing)|h[eo]ld|kept|prepar|synthesi[sz]|melted|process|press(?:ed|ing)"
    r"|roll|extru|mou?ld|cast|stirr|soak|austeniti|homogeni|nucleat|polymeri[sz]|scann?)[a-z]*"
)
_SEEN = r"(?:observ|detect|found|find|seen|see\b|visible|evident|apparent|discern|identif|reach|present)"

_PATTERNS = {
    "amount_of_change": rf"(?<!given )(?<!ized )(?<!ised )(?<!owed )\bby{_HEDGE} ?$"
    rf"|\b{_CHANGE}(?: (?:of|is|was|are|were)|:| ?=)?{_HEDGE} ?\(?$|[Δ∆±] ?\w* ?[=~] ?$|[±+] ?$"
    r"|\bfactors? of $",
    "compared": rf" (?:(?:high|low|larg|small|great|wid|narrow|bigg|deep)er|less|more|{_CHANGE}(?! \w+ing)"
    r"(?= (?:in|of|over|was|is|compared|relative)\b|[.,)])|times|fold|orders?"
    r"|(?:above|below|beyond)(?= (?:the|that|those|its|their|T ?\w)\b)|of (?:its|their|the (?:initial|original)))\b"
    r"|-fold",
    "change_after": rf" (?:values? |energy )?{_CHANGE}\b",
    "change_before": rf"\b{_CHANGE} (?:in|of|between)(?: (?!with)[\w-]+){{0,3}} $",
    "states": rf"(?:\b(?:of|is|was|are|were|be|reache[sd]|amounts to)|=){_HEDGE} ?$",
    "denied": r"\b(?:[Nn]o|[Ww]ithout|absence of|lack of|[Nn]either|nor|not (?:show|exhibit|display"
    r"|have|reveal|undergo|observe|detect|find|become|order|possess)\w*)"
    r"(?: (?!change|effect|differ|long|more|less|only|signific|further|doubt|the |with|and|has|show)"
    r"[\w-]+){0,4} $",
    "unseen": rf"(?:\bnot|\bnever|cannot|n't) (?:be |been |\w+ly )*{_SEEN}|\b(?:is|was|were|are) absent",
    "processed": rf"\b{_PROCESS}(?: (?!and|with|show|ha[sd]|exhibit|is|was)[\w-]+){{0,4}} "
    rf"(?:at|to|from|between|temperatures? (?:of|was|is))(?: (?:a )?temperatures?(?: of)?)?{_HEDGE} ?$",
    "pointer": r"(?i:\b(?:fig(?:ure)?|table|eqn?|equation|ref|section|sample|no)s?)\.? ?\(?$|\[[\d, -]*$"
    r"|^$|[*/^×·]$|\b[xyz] ?= ?$",
    "operand": r"(?:\(\d\))?(?: ?[+*/^×·=π]|[a-zA-Z]|-[a-zA-Z]| ?\])",
    "whole_number": r"(?:\b(?:of|is|was|are|were|be|to|from|and|as|between|reache[sd])|[=~,]) ?\(?$",
    "hoped_for": r"\b(?:[Ii]deal|desired|target|(?:should|must) \w+)(?: [\w-]+){0,2} $",
    "held": r"(?: for [\d.]+ ?(?:h|min|s\b|day)|/[\d.]+ ?h)",
    "onset": r"(?: \(\w+\))?(?: (?:is|was|are|sets|in|occurs|emerges|appears|develops|observed|found|state"
    r"|phase|order|orders|ordered|onset|behaviou?r|temperatures?|an?|the|[A-Z][\w.()-]*)\b){0,5}"
    r"(?: at| below| near)? ?(?:(?:about|around) |T ?\w? ?[=~] ?|~ ?)?",
}


@cache
def _regex(name: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[name])


def _ends(name: str, text: str, end: int, floor: int = 0) -> bool:
    return bool(_regex(name).search(text, max(floor, end - _REACH), end))


def stands_alone(text: str, number: Quantity) -> bool:
    """Whether a number without a unit is no citation, label or part of an equation."""
    if _ends("pointer", text, number.start, number.start - 20):
        return False
    if _regex("operand").match(text, number.end):
        return False
    return "." in number.printed or _ends("whole_number", text, number.start, number.start - 12)


def is_no_value(text: str, listed: Sequence[Quantity]) -> bool:
    """Whether a list of quantities holds differences or margins."""
    first, last = listed[0], listed[-1]
    return (
        _ends("amount_of_change", text, first.start, first.start - 50)
        or bool(_regex("compared").match(text, last.end))
        or (text.endswith("within ", 0, first.start) and not first.ends)
    )


def is_processing(text: str, listed: Sequence[Quantity], floor: int = 0) -> bool:
    """Whether temperatures are those of a treatment whose verb stands after `floor`."""
    return _ends("processed", text, listed[0].start, floor) or bool(
        _regex("held").match(text, listed[-1].end)
    )


def is_ruled_out(text: str, specifier: Specifier, listed: Sequence[Quantity]) -> bool:
    """Whether the words make the quantities a change in the property, or deny it."""
    first, last = listed[0], listed[-1]
    follows = specifier.end <= first.start
    if specifier.kind == "onset" and not (follows and _is_onset(text, specifier, first)):
        return True
    if _ends("denied", text, specifier.start) or _ends("hoped_for", text, specifier.start):
        return True
    clause = re.split(r"[;,]| and | but | wh", text[last.end : last.end + _REACH])[0]
    if _regex("unseen").search(text[specifier.end : first.start] + clause):
        return True
    changed = _regex("change_after").match(text, specifier.end) or _ends(
        "change_before", text, specifier.start
    )
    between = text[specifier.end : first.start]
    return (
        bool(changed)
        and _ends("states", text, first.start)
        and not re.search(r", | to (?!be)| and \w+ ", between)
    )


def _is_onset(text: str, specifier: Specifier, value: Quantity) -> bool:
    if value.value is None and not value.printed.startswith("below"):
        return False
    if (
        text[specifier.start : specifier.end].endswith(("ic", "ism"))
        and "below" not in text[specifier.end : value.end]
    ):
        return False  # "ferromagnetic at 5 K" tells where it was measured.
    return bool(_regex("onset").fullmatch(text, specifier.end, value.start))
