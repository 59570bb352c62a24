"""A sentence as it would be typed plainly, with a way back to the stored text.

Text reaches matie with LaTeX ("Fe$_3$O$_4$"), with subscripts set apart ("Mg 0.15 Zn 0.85 O")
and, from tokenised corpora, with spaces around every mark. The view has none of these.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from matie.chemistry.elements import ELEMENTS, alternatives
from matie.text.fold import fold

Rewrite = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]

_GREEK = "alpha beta gamma delta epsilon eta theta kappa lambda mu nu pi rho sigma Delta Omega"
_COMMANDS = (
    dict(zip(_GREEK.split(), "αβγδεηθκλμνπρσΔΩ", strict=True))
    | dict.fromkeys(["sim", "approx", "simeq", "cong", "thicksim", "textasciitilde"], "~")
    | dict.fromkeys(["le", "leq", "leqslant", "lesssim"], "≤")
    | dict.fromkeys(["ge", "geq", "geqslant", "gtrsim"], "≥")
    | dict.fromkeys(["circ", "degree", "textdegree"], "°")
    | {"pm": "±", "times": "×", "cdot": "·", "AA": "Å", "%": "%", "varepsilon": "ε"}
    | dict.fromkeys(",;: ", " ")
)
_RAISED = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")
_TOKENISED = re.compile(r" , | \.$|\( \S.* \)")
_FULLERENE = re.compile(r" (?:(?<=C )(?=[67][01] ?B[MA])|(?<=C [67][01] )(?=B[MA]))")
_SPLIT_SUBSCRIPT = re.compile(r"[A-Z)][a-z]? [\dx]|\d- ?[xy] ")


class View(NamedTuple):
    """`text[i]` comes from characters [starts[i], ends[i]) of the stored text."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def stored(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the view stands in the stored text."""
        return self.starts[start], self.ends[end - 1]

    def viewed(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of the stored text stands in the view."""
        return bisect_left(self.starts, start), bisect_left(self.starts, end)

    def rewritten(self, rewrites: Sequence[Rewrite]) -> "View":
        view = self
        for pattern, replacement in rewrites:
            if matches := list(pattern.finditer(view.text)):
                view = view._replaced(
                    [
                        (m, replacement if isinstance(replacement, str) else replacement(m))
                        for m in matches
                    ]
                )
        return view

    def _replaced(self, changes: Sequence[tuple[re.Match[str], str]]) -> "View":
        text, starts, ends, done = "", list[int](), list[int](), 0
        for match, new in changes:
            start, end = match.span()
            text += self.text[done:start] + new
            starts += [*self.starts[done:start], *[self.starts[start]] * len(new)]
            ends += [*self.ends[done:start], *[self.ends[end - 1]] * len(new)]
            done = end
        return View(
            text + self.text[done:], [*starts, *self.starts[done:]], [*ends, *self.ends[done:]]
        )


def plain_view(text: str, start: int = 0, end: int | None = None) -> View:
    """The view of text[start:end].

    >>> plain_view("Mg 0.15 Zn 0.85 O and Fe$_{3}$O$_4$").text
    'Mg0.15Zn0.85O and Fe3O4'
    """
    part = text[start:end].replace("—", "\0")
    part = fold(part).replace("\0", "—")
    end = start + len(part)
    view = View(part, range(start, end), range(start + 1, end + 1))
    if "$" in part or "_" in part or "\\" in part:
        view = view.rewritten(_latex())
    if "  " in view.text:
        view = view.rewritten([(re.compile("(?<= ) +"), "")])
    if _TOKENISED.search(view.text):
        view = view.rewritten(_detokenising())
    if _SPLIT_SUBSCRIPT.search(view.text):
        view = _joined_subscripts(view.rewritten([(_FULLERENE, "")]))
    return view


@cache
def _latex() -> list[Rewrite]:
    return [
        (re.compile(r"(?<=[\d$}])~(?=\$?[A-Za-z\\°])|(?<=[a-z.])~(?=[\d$])"), " "),
        (re.compile(r"\^\{?\\circ\}?|\$\^\{?o\}?\$"), "°"),
        (re.compile(r"\\(?:rm|it|bf) "), ""),
        (re.compile(r"\\([A-Za-z]+|[%,;:! '\"`])"), lambda m: _COMMANDS.get(m[1], "")),
        (
            re.compile(r"\^(?:\{([-+\d]{1,4})\}|(-?\d))"),
            lambda m: (m[1] or m[2]).translate(_RAISED),
        ),
        (re.compile(r"(?<=\w) (?=\$_)|[$_{}]"), ""),
    ]


@cache
def _detokenising() -> list[Rewrite]:
    formula = r"[A-Z][A-Za-z\d.,-]{0,30}"
    return [
        (re.compile(r"(?<=[(\[]) | (?=[,;)\]]|\.(?: |$))"), ""),
        (re.compile(r"(?<=poly) (?=[(\[])|(?<=[A-Z\d)]) (?=\(" + formula + r"\) [\dA-Z(])"), ""),
        (re.compile(r"(?<=[A-Z\d]\)) (?=\d{1,2}(?:[ ,()\]]|\.?$)(?!m?eV))"), ""),
        (re.compile(r"(?<=[A-Z\d][a-z\d]) (?=\(" + formula + r"\)[\dA-Z])|(?<=\d\.) (?=\d)"), ""),
        (re.compile(r"(?<=[^\W\d]) (?=[-/@·:] \w)|(?<=[\d)]) (?=[-/@·:] [^\W\d])"), ""),
        (re.compile(r"(?<=\S[-/@·:]) (?=[^\W\d])(?!and |or )|(?<=[^\W\d][-/]) (?=\d)"), ""),
    ]


@cache
def _spaced_formula() -> re.Pattern[str]:
    elements = rf"(?:\(?{alternatives(ELEMENTS)}(?![a-z]{{2}})\)?){{1,6}}+"
    amount = r"(?:\d{1,3}(?:\.\d{1,4})?(?: ?[-+] ?\d?[xyzδ](?![a-z]))?|[xyz](?![a-z]))"
    unit = r"(?:[mk]?eV|[nμmc]m|[KVS]\b|[GM]Pa|°|%|wt|mol|at\.|g/|W/|W m)"
    step = rf"{elements} ?{amount}(?![\d]|\.\d| ?{unit})"
    return re.compile(
        rf"(?<![\w°]){step}(?: ?\)? ?(?:{step}|(?<=\)) ?\d)){{0,12}}"
        rf"(?: ?(?!N[SPCFW]|[CV]B){elements}(?![\w-]))?(?!\w)"
    )


def _joined_subscripts(view: View) -> View:
    text, spaces = view.text, list[re.Match[str]]()
    for match in _spaced_formula().finditer(text):
        words = match[0].split()
        symbols = sum(map(str.isupper, match[0]))
        lone_number = len(words) == 2 and words[1][0].isdigit()
        if symbols < 2 or (lone_number and (len(words[1]) > 1 or words[1] in "01")):
            continue  # "Si 1.1", "In 2010" and "ZnO 3.3" hold no subscripts.
        if len(words) == 2 and not lone_number and words[1] not in ("x", "y"):
            if not re.search(r"[\d.]\d$|[xy]$", words[0]):
                continue  # "TiO2 P" and "MoS2 NS" are two words.
        if not re.search(r" [\dxyz]|[xyz] |\.\d+ \w+\.\d", match[0]) or words[0] in (
            "In",
            "As",
            "At",
        ):
            if not re.match(r"(?:In|As) [\dx]\S* [A-Z]", match[0]):
                continue
        spaces += re.compile(" ").finditer(text, *match.span())
    return view._replaced([(space, "") for space in spaces]) if spaces else view
