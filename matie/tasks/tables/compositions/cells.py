"""What the text of one cell can mean. Each distinct text is read once."""

import re
from dataclasses import dataclass
from functools import lru_cache

from matie.chemistry.composition import Expression, find_expressions
from matie.chemistry.elements import ELEMENT_NAMES, ELEMENTS, PLACEHOLDERS, alternatives
from matie.chemistry.formula import number, parse_formula
from matie.chemistry.quantities import Quantity, parse_cell
from matie.schema import Basis, Determination, Table
from matie.tasks.tables.compositions import wording
from matie.text.fold import fold

MAX_LABEL_LENGTH = 100
#: The name of a column such as "Other oxides".
OTHERS = "Others"
#: Ends the name in `given` of a code such as "Al0.5", which gives a template's subscript.
SUBSCRIPT = "_"

_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_ABSENT = re.compile(
    r"|[-_.…/\\ ]+|n\.? ?[adm]\.?|n/[ad]|b\.? ?d\.?(?:l\.?)?|< ?(?:d\.?l\.?|lo[dq])|nil|none"
    r"|tr\.?|traces?|not (?:detected|determined|analy[sz]ed)",
    re.I,
)
_BALANCE = re.compile(r"(?:bal(?:ance[d]?)?|rem(?:ainder|aining)?|rest|base|matrix)\.?", re.I)
_LOSS = re.compile(r"L\.? ?O\.? ?I\b|(?:loss on )?ign(?:ition|\.)|ig\.? ?loss", re.I)
_OTHERS = re.compile(
    r"others?(?: (?:oxides|elements|components))?(?: \(.*)?|minor (?:oxides|elements)", re.I
)
_NOISE = re.compile(
    rf"{wording.BASIS.pattern}|{wording.DETERMINATION.pattern}|{wording.OTHER_MEASURE.pattern}"
    rf"|{wording.PARTS_PER_MILLION.pattern}|(?:±|\+-) ?[\d.]+|\[\d[\d, -]*\]|[%*†]"
    r"|\b(?:contents?|conc(?:entrations?)?|amounts?|additions?|added|doping|dopant|doped|fraction"
    r"|percent(?:age)?|compositions?|values?|levels?|glass(?:es)?|samples?|alloys?|mol|mole|molar"
    r"|assumed|metal|value|equiv(?:alent)?|of|by|the|with|total|tot|ions?|admixture|excess|100(?= ?wt))\b|(?-i:\bin\b)",
    re.I,
)
_LIMIT = re.compile(r"(?<=[A-Za-z\d]) ?\(?(max|min)\b\.?\)?")
_CHARGE_OR_SHELL = re.compile(
    r"(?: ?[1-6]? ?[+-]|[¹²³⁴⁵⁶]?[⁺⁻]|[ -][KLM][αa]?1?| ?\([KLM]\)| ?[KLM]α1?)$"
)
_TOTAL_IRON = re.compile(r"T?(Fe2O3|FeO) ?\(?(?:T|t|tot|total)?\)?")
_PLACEHOLDER = re.compile(alternatives(PLACEHOLDERS) + "(?![a-z])")
_VARIABLE = re.compile(r"(?<![\w/-])([xyzX])(?![\w/-])|^([xyz])(?=[A-Z])")
_NUMBER = r"(\d+/[1-9]\d*|\d+(?:\.\d+)?)"
_ASSIGNMENT = re.compile(
    rf"(?<![\w/-])(?:([xyzX])(?: ?\(?([A-Z][A-Za-z\d]*)\)?)?|\[?([A-Z][A-Za-z\d]+)\]?) ?= ?{_NUMBER}"
    r"(?![\d.]*(?: ?- ?|, ?)\d)"
)
_SYMBOL_ASSIGNMENT = re.compile(
    rf"\b({alternatives(PLACEHOLDERS)}) ?= ?({alternatives(ELEMENTS)})\b(?!, ?[A-Z][a-z]?\b(?! ?=))"
)
_DOSE = re.compile(
    r"(?P<before>\d+(?:\.\d+)?) ?(?P<name>.+)"
    r"|(?P<named>[A-Z]\S*?)(?: ?: ?|(?<=[\d+-]) (?=\d+\.|\d\d)| (?=[\d.]+$))(?P<after>\d+(?:\.\d+)?)"
)
_NAMED_FORMULA = re.compile(
    r"[A-Za-z][a-z]{3,}(?: [a-z]+)? ?\((\S+)\)|(\S{3,}) ?\((?:[A-Z]|[yw]\d)\)"
)
_OXIDES = {
    "silica": "SiO2",
    "alumina": "Al2O3",
    "magnesia": "MgO",
    "titania": "TiO2",
    "zirconia": "ZrO2",
    "yttria": "Y2O3",
    "ceria": "CeO2",
}
_CASELESS = re.compile(r"([a-z]{1,2}?)(\d?[of]\d?|)(?![a-z\d])", re.I)
_BROKEN_FORMULA = re.compile(r"^((?:[A-Z][a-z][\d.]*){2,}) ((?:[A-Z][a-z]?[\d.]*){2,})(?![a-z])")
_SUBSCRIPT_CODE = re.compile(r"([A-Z][a-z])(\d\d?(?:\.\d+)?)")
_WORDLESS = {"KF", "KI", "WC", "BN", "KOH", "VC", "VN"}


@dataclass(frozen=True, slots=True)
class Reading:
    """All that a cell may be. Which of it holds is for the table's structure to decide."""

    text: str
    quantity: Quantity | None = None
    absent: bool = False
    balance: bool = False
    #: As a header: what the amounts below it are amounts of.
    constituent: str | None = None
    variable: str | None = None
    is_loss: bool = False
    limit: str | None = None
    #: Amounts that the cell itself gives, by variable or constituent: "x = 0.2", "15 Nb2O5".
    given: tuple[tuple[str, float], ...] = ()
    symbols: tuple[tuple[str, str], ...] = ()
    expressions: tuple[Expression, ...] = ()
    basis: Basis | None = None
    determination: Determination | None = None

    @property
    def is_label(self) -> bool:
        return bool(self.constituent or self.variable)

    @property
    def is_amount(self) -> bool:
        return self.quantity is not None or self.balance


Grid = list[list[Reading]]


def read_table(table: Table) -> Grid:
    """Headers in the wrong case ("SIO2", "fe") are put right where a line has several."""
    grid = [[read_cell(text) for text in row] for row in table.cells]
    edges = [[(r, c) for c in range(len(row))] for r, row in enumerate(grid[:3])]
    edges.append([(r, 0) for r, row in enumerate(grid) if row])
    for line in edges:
        recased = {(r, c): _recased(grid[r][c].text) for r, c in line if not grid[r][c].is_amount}
        changed = {
            at: text for at, text in recased.items() if text and text != grid[at[0]][at[1]].text
        }
        if len(changed) > 1 and 2 * sum(map(bool, recased.values())) > len(recased):
            for (r, c), text in changed.items():
                grid[r][c] = read_cell(text)
    return grid


@lru_cache(maxsize=1 << 14)
def _recased(text: str) -> str | None:
    """The header with its element or oxide in the right case, if it then names a constituent."""
    if not (match := _CASELESS.match(text)) or not (match[0].isupper() or match[0].islower()):
        return None
    fixed = match[1].capitalize() + match[2].upper() + text[match.end() :]
    if match[0].lower() == "co":
        fixed = "Co" + text[2:]
    return fixed if read_cell(fixed).constituent else None


@lru_cache(maxsize=1 << 16)
def read_cell(printed: str) -> Reading:
    text = fold(printed)
    if _PLAIN_NUMBER.fullmatch(text):
        return Reading(text, parse_cell(text))
    if _ABSENT.fullmatch(text) and text not in ELEMENTS:
        return Reading(text, absent=True)
    if _BALANCE.fullmatch(text):
        return Reading(text, balance=True)
    # A narrow column breaks a long formula over lines: "HfMoNb TaTiZr".
    expressions = tuple(find_expressions(_BROKEN_FORMULA.sub(r"\1\2 ", text)))
    quantity = parse_cell(printed)
    bases = wording.bases_in(text)
    basis = bases[0] if len(bases) == 1 else None
    if quantity and not expressions and (not quantity.unit or "%" in text):
        return Reading(text, quantity, basis=basis)
    if len(text) > MAX_LABEL_LENGTH:
        return Reading(text, expressions=expressions, basis=basis)
    determinations = wording.determinations_in(text)
    limit = _LIMIT.search(text)
    core = _core(_LIMIT.sub("", text))
    variable, constituent = _label(core, bool(bases) and "ratio" not in text.lower())
    return Reading(
        text,
        constituent=None if any(e.whole for e in expressions) else constituent,
        variable=variable,
        is_loss=bool(_LOSS.match(text)),
        limit=limit[1] if limit else None,
        given=_given(text, core, expressions),
        symbols=tuple(_SYMBOL_ASSIGNMENT.findall(text)),
        expressions=expressions,
        basis=basis,
        determination=determinations[0] if len(determinations) == 1 else None,
    )


def constituent_name(text: str) -> str | None:
    """The element, compound or sum of compounds that is all of `text`. Ions lose their charge."""
    if named := ELEMENT_NAMES.get(text.lower()) or _OXIDES.get(text.lower()):
        return named
    # Typesetting slips: the digit 1 for the letter l, and 0 for O.
    text = re.sub(
        r"^A1(?=2O3|F3|$)",
        "Al",
        re.sub(r"(?<=^[A-Z][a-z])(?:0(?=2?$)|(2)0(?=[35]$))", r"\1O", text),
    )
    if iron := _TOTAL_IRON.fullmatch(text):
        return iron[1]
    if (element := _CHARGE_OR_SHELL.sub("", text)) in ELEMENTS:
        return element
    name = re.sub(r" (?=\d)|(?<=\d) (?=[A-Z])| (?=[(+])|(?<=\+) | (?=O(?![a-z]))", "", text)
    if len(parts := re.split(r"[·*]\d*", name.lstrip("23456"))) == 2 and all(
        map(_is_compound, parts)
    ):
        return name.replace("*", "·")
    if len(parts := name.split("+")) > 1:
        return name if all(part in ELEMENTS or _is_compound(part) for part in parts) else None
    return name if name in ("O2", "N2", "F2", "Cl2") or _is_compound(name) else None


def _is_compound(name: str) -> bool:
    """Whether `name` is a formula that is no acronym or sample code, as NBO, NS4 and CaP10 are."""
    atoms = parse_formula(_PLACEHOLDER.sub("U", re.sub("(?<=[MOR])[xy]", "", name)))
    if (
        not atoms
        or len(atoms) < 2
        or re.search(r"[A-Za-z](?:1(?![\d./])|0(?!\.)|[2-9]\d|\d+\.(?!5\b)\d)", name)
    ):
        return False
    if name in _WORDLESS or re.fullmatch(r"[MR]2?[OFSX]", name):
        return True
    if re.search("[a-z]", name):
        return bool(re.search(r"(?:[OFISNCBXH]|Cl|Br|Se|Te|\))[\d./xy]*$", name))
    return bool(
        re.fullmatch(r"(?:H\d)?[A-Z]\d?(?:[A-Z]\d?)?[OF]\d+(?:[./]\d+)?|[A-Z]\d[OS]\d?", name)
    )


def _core(text: str) -> str:
    """A header without its units, its qualifiers and the brackets that held them."""
    core = _NOISE.sub(" ", text)
    core = re.sub(r"[(\[][ .,/]*[)\]]", " ", core)
    core = " ".join(core.split()).strip(" ,/:;.")
    if core[:1] in "([" and core[-1:] in ")]" and not re.search(r"[(\[]", core[1:]):
        core = core[1:-1].strip()
    return re.sub(r"(?<=[\dA-Z)]) [a-e]\)?$|^[cCw](?: (?=[A-Z])| ?\((?=.*\)$))", "", core)


def _label(core: str, has_basis: bool) -> tuple[str | None, str | None]:
    """(variable, constituent). "x (mol% Na2O)" names both."""
    if name := constituent_name(core) or constituent_name(core.rstrip(")]")):
        return None, name
    if (named := _NAMED_FORMULA.fullmatch(core)) and (
        name := constituent_name(named[1] or named[2])
    ):
        return None, None if name in ELEMENTS and ELEMENT_NAMES.get(
            core.split()[0].lower()
        ) != name else name
    if _OTHERS.fullmatch(core):
        return None, OTHERS
    options = [constituent_name(option) for option in re.split(r",? (?:or|and) |, ?|/", core)]
    if len(options) > 1 and all(options) and (has_basis or " or " in core):
        return None, "/".join(filter(None, options))
    if match := _VARIABLE.search(core):
        rest = (core[: match.start()] + core[match.end() :]).strip(" ()[],:=")
        name = constituent_name(rest) if rest else None
        template = re.search("[xyz]", rest) and find_expressions(rest)
        described = re.fullmatch(r"(?:[A-Za-z][a-z]{3,} ?)+", rest) and match.end() == len(core)
        defined = match.start() == 0 and re.match(
            r" ?(?:= ?[^\d ]|\([xyz] ?=)", core[match.end() :]
        )
        if name or not rest or template or described or defined:
            return (match[1] or match[2]).lower(), name
    return None, None


def _given(
    text: str, core: str, expressions: tuple[Expression, ...]
) -> tuple[tuple[str, float], ...]:
    given: list[tuple[str, float]] = []
    for variable, of, formula, value in _ASSIGNMENT.findall(text):
        name = constituent_name(of or formula) if of or formula else variable.lower()
        if name and (len(name) > 1 or not formula):
            given.append((name, number(value)))
    if given or "=" in text:
        return tuple(given)
    if (code := _SUBSCRIPT_CODE.fullmatch(text)) and code[1] in ELEMENTS:
        return ((f"{code[1]}{SUBSCRIPT}", float(code[2])),)
    dose = _DOSE.fullmatch(core)
    name = constituent_name(dose["name"] or dose["named"]) if dose else None
    plain = name and (name not in ELEMENTS or (dose and dose["name"] and len(name) > 1))
    if dose and name and (plain or re.search(r"[%+:]|\d\.\d", text)):
        return ((name, float(dose["before"] or dose["after"])),)
    expressions = tuple(e for e in expressions if e.kind != "formula")
    if len(expressions) == 1 and not expressions[0].variables:
        (expression,) = expressions
        printed = expression.kind in ("single", "mixture") and not expression.whole
        names = [s.what for s in expression.meaning.shares if isinstance(s.what, str)]
        if printed and expression.percent and all(map(constituent_name, names)):
            shares = expression.meaning.shares
            return tuple((s.what, s.amount.at({})) for s in shares if isinstance(s.what, str))
    return ()
