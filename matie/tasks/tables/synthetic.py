"""Generates labelled tables in the layouts that the training data lacks.

Compositions come from the labelled MCC-CI tables, or are drawn at random for alloys. The columns
beside them come from real NC tables, so that the distractors are real.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from matie.core import Instance
from matie.schema import DocumentBuilder, Table
from matie.tasks.tables.compositions.candidate import Place, TableType
from matie.tasks.tables.compositions.cells import read_table
from matie.tasks.tables.compositions.structure import Line
from matie.tasks.tables.labels import PaperLabels, TableLabels
from matie.tasks.tables.supervision import labels_from_places

Composition = dict[str, float]

_METALS = [
    "Zr",
    "Cu",
    "Al",
    "Ni",
    "Ti",
    "Fe",
    "Co",
    "Mg",
    "Ge",
    "Se",
    "Te",
    "As",
    "Sb",
    "Nb",
    "B",
    "O",
    "Si",
    "V",
    "Y",
    "W",
    "S",
]
_ALLOYING = [
    "C",
    "Si",
    "Mn",
    "P",
    "S",
    "Cr",
    "Ni",
    "Mo",
    "Cu",
    "V",
    "N",
    "Al",
    "Ti",
    "Nb",
    "W",
    "Mg",
    "Zn",
]
_UNITS = ["mol%", "mol.%", "wt%", "wt.%", "at.%", "mass%", "%", "mol %"]
_ID_HEADERS = [
    "Sample",
    "Glass",
    "Alloy",
    "Sample ID",
    "Code",
    "No.",
    "Name",
    "Steel",
    "Specimen",
    "Material",
    "",
]
_DESCRIPTIONS = [
    ("Region", "matrix", "precipitate", "grain boundary"),
    ("", "Nominal", "Measured"),
    ("State", "as-cast", "annealed"),
    ("Unit", "wt%", "at%"),
    ("Area", "A (bright)", "B (dark)"),
]
_DEFAULT_COLUMN = ("Density (g/cm3)", "2.51", "2.63", "2.70", "2.84")


@dataclass
class _Draft:
    """The columns that make a table what it is. Each has its header first."""

    kind: TableType
    columns: list[list[str]] = field(default_factory=list)
    caption: str = ""
    #: A header over all of the columns, in a row of its own.
    spanning: str = ""
    #: Whether each cell names its own variable, as "x = 0.2" does.
    self_naming: bool = False
    extra: list[list[str]] = field(default_factory=list)


class TableGenerator:
    def __init__(self, instances: Sequence[Instance[PaperLabels]], rng: random.Random) -> None:
        self._rng = rng
        self._series: list[list[Composition]] = []
        self._distractors: list[list[tuple[str, ...]]] = []
        for instance in instances:
            for table, labels in zip(instance.document.tables, instance.gold, strict=True):
                if labels.type == "MCC-CI" and (series := _compositions(table, labels)):
                    self._series.append(series)
                elif labels.type == "NC" and (columns := _numeric_columns(table)):
                    self._distractors.append(columns)

    def instance(self) -> Instance[PaperLabels]:
        rng = self._rng
        layouts: list[Callable[[list[Composition]], _Draft]]
        layouts = [
            self._single_cell,
            self._variable,
            self._one_constituent,
            self._complete,
            self._analysis,
            self._none,
        ]
        draft = rng.choices(layouts, [4, 3, 3, 4, 2, 3])[0](self._compositions())
        count = len(draft.columns[0]) - 1 if draft.columns else rng.randint(2, 8)
        ids = [self._ids(count)] if rng.random() < 0.5 or not draft.columns else []
        if ids and rng.random() < 0.25:
            ids.append(self._descriptions(count))
            ids[0][1:] = [ids[0][1 + i - i % rng.choice([1, 2])] for i in range(count)]
        others = draft.extra + self._others(count, draft.kind)
        columns = ids + draft.columns + others
        first, last = len(ids), len(ids) + len(draft.columns)
        if draft.spanning:
            blank = rng.random() < 0.3
            columns = [
                [draft.spanning, *column]
                if first <= i < last
                else [column[0], "" if blank else column[0], *column[1:]]
                for i, column in enumerate(columns)
            ]
        top = len(columns[0]) - count
        transposed = rng.random() < 0.25

        def at(row: int, column: int) -> tuple[int, int]:
            return (column, row) if transposed else (row, column)

        places = [
            Place(
                transposed,
                [at(row, c) for c in range(first, last)],
                [at(row if draft.self_naming else top - 1, c) for c in range(first, last)],
                at(row, 0) if ids else None,
            )
            for row in range(top, top + count)
            if draft.kind != "NC"
        ]
        subject = " and ".join(column[0] for column in others[:2]) or "Chemical composition"
        caption = draft.caption.format(subject=subject) if rng.random() < 0.85 else ""
        builder = DocumentBuilder()
        builder.add_table(
            columns if transposed else list(zip(*columns, strict=True)), caption=caption
        )
        document = builder.build(path="generated")
        return Instance(document, (labels_from_places(document.tables[0], draft.kind, places),))

    def _compositions(self) -> list[Composition]:
        rng = self._rng
        if self._series and rng.random() < 0.6:
            return rng.choice(self._series)[: rng.randint(2, 10)]
        names = rng.sample(_METALS, rng.randint(2, 5))
        cuts = (sorted(rng.sample(range(1, 100), len(names) - 1)) for _ in range(rng.randint(2, 8)))
        return [
            dict(zip(names, map(int.__sub__, [*cut, 100], [0, *cut]), strict=True)) for cut in cuts
        ]

    def _ids(self, count: int) -> list[str]:
        rng = self._rng
        stem = "".join(rng.choices("ABCGLNPSTZ", k=rng.randint(0, 3))) + rng.choice(
            ["", "", "-", " "]
        )
        words = [stem.strip("- ") and stem] * 4 + ["Glass ", "Point ", "Spectrum ", "Alloy ", "#"]
        stem, step = rng.choice(words), rng.choice([1, 1, 5])
        numbers = [
            str(step * (i + 1)) if step > 1 or stem else "ABCDEFGHIJKL"[i % 12]
            for i in range(count)
        ]
        return [rng.choice(_ID_HEADERS), *(stem + number for number in numbers)]

    def _descriptions(self, count: int) -> list[str]:
        header, *words = self._rng.choice(_DESCRIPTIONS)
        return [header, *(words[i % len(words)] for i in range(count))]

    def _others(self, count: int, kind: TableType) -> list[list[str]]:
        if kind == "MCC-CI" and self._rng.random() < 0.6:
            return []
        columns = self._rng.choice(self._distractors) if self._distractors else [_DEFAULT_COLUMN]
        return [[c[0], *(c[1 + i % (len(c) - 1)] for i in range(count))] for c in columns[:7]]

    def _template(self, names: list[str]) -> str:
        forms = [
            "x{0}-(100-x){1}",
            "({0})x({1})1-x",
            "{0}-{1}",
            "(1-x){1}·x{0}",
            "investigated",
            "studied",
        ]
        return (
            "{subject} of the "
            + self._rng.choice(forms).format(*names, "SiO2")
            + self._rng.choice([" glasses", " samples", " alloys"])
        )

    def _expression(self, composition: Composition, style: int, separator: str) -> str:
        parts = [
            (name, f"{round(x, 2):g}", f"{round(x / 100, 4):g}")
            for name, x in composition.items()
            if x
        ]
        if all(name in _METALS for name in composition):
            return "".join(
                name + (fraction if style == 0 else percent) for name, percent, fraction in parts
            )
        forms = ["{2}{0}", "({0}){1}", "{1} {0}", "{1}{0}", "{1}{0}"]
        return separator.join(forms[style].format(*part) for part in parts)

    def _single_cell(self, series: list[Composition]) -> _Draft:
        rng = self._rng
        style, separator = rng.randrange(5), rng.choice(["-", "–", "·", "*", " + ", ":"])
        header = rng.choice(
            [
                "Composition",
                f"Composition ({rng.choice(_UNITS)})",
                "Glass composition",
                "Alloy",
                "Sample",
                "Glass",
                "",
            ]
        )
        cells = [self._expression(composition, style, separator) for composition in series]
        return _Draft("SCC", [[header, *cells]], self._template(list(series[0])))

    def _steps(self, count: int) -> list[str]:
        step, start = (
            self._rng.choice([0.05, 0.1, 0.5, 1, 2, 2.5, 5, 10]),
            self._rng.choice([0, 0, 1, 3]),
        )
        return [f"{round((start + i) * step, 2):g}" for i in range(count)]

    def _variable(self, series: list[Composition]) -> _Draft:
        rng, names = self._rng, list(series[0])
        values, unit = self._steps(len(series)), rng.choice(_UNITS)
        if rng.random() < 0.3:
            form = rng.choice(["x = {}", "x={}", "X={}"])
            column = [rng.choice(["Sample", "Composition", "Glass", ""]), *map(form.format, values)]
            return _Draft("MCC-PI", [column], self._template(names), self_naming=True)
        header = rng.choice(
            ["x", "x", "X", f"x ({unit})", "Composition (x)", f"{names[0]} content x"]
        )
        columns = [[header, *values]] + [["y", *self._steps(len(series))]] * (rng.random() < 0.15)
        return _Draft("MCC-PI", columns, self._template(names))

    def _one_constituent(self, series: list[Composition]) -> _Draft:
        rng, names = self._rng, list(series[0])
        name, unit, values = rng.choice(names), rng.choice(_UNITS), self._steps(len(series))
        if rng.random() < 0.25:
            form = rng.choice(["{} {}", "{}{}", "{}% {}", "{} mol% {}"])
            column = [
                rng.choice(["Sample", "Glass", "Dopant (mol%)", ""]),
                *(form.format(x, name) for x in values),
            ]
            return _Draft("MCC-PI", [column], self._template(names), self_naming=True)
        header = rng.choice(["{0} ({1})", "{1} {0}", "{0} content ({1})", "[{0}] ({1})", "{0}/{1}"])
        return _Draft("MCC-PI", [[header.format(name, unit), *values]], self._template(names))

    def _complete(self, series: list[Composition]) -> _Draft:
        rng = self._rng
        names, unit = list(dict.fromkeys(n for c in series for n in c)), rng.choice(_UNITS)
        absent, where = rng.choice(["-", "–", "0", "", "n.d."]), rng.randrange(3)
        columns = [
            [
                f"{name} ({unit})" if where == 0 else name,
                *(f"{round(c[name], 2):g}" if c.get(name) else absent for c in series),
            ]
            for name in names
        ]
        lead = rng.choice(
            [
                "Nominal compositions",
                "Chemical composition",
                "Batch compositions and {subject}",
                "EDS analysis",
                "{subject}",
            ]
        )
        caption = f"{lead} of the samples" + f" ({unit})" * (where == 2)
        totals = [["Total", *(f"{sum(c.values()):.1f}" for c in series)]] * (rng.random() < 0.2)
        return _Draft(
            "MCC-CI", columns, caption, f"Composition ({unit})" * (where == 1), extra=totals
        )

    def _analysis(self, series: list[Composition]) -> _Draft:
        """A steel or light alloy: minor elements, with the balance named or left out."""
        rng, count = self._rng, self._rng.choice([1, 1, 2, 3, 5])
        columns, suffix = [], rng.choice(["", "", "", "", " (%)", " (wt.%)", " max"])
        for name in rng.sample(_ALLOYING, rng.randint(4, 10)):
            scale, form = 10 ** rng.uniform(-2.3, 1), rng.choice(["{0}"] * 6 + ["<{0}", "{0}–{1}"])
            values = (scale * rng.uniform(0.7, 1.3) for _ in range(count))
            columns.append(
                [name + suffix, *(form.format(f"{x:.2g}", f"{1.4 * x:.2g}") for x in values)]
            )
        if rng.random() < 0.6:
            columns.append(["Fe", *[rng.choice(["Bal.", "balance", "rest"])] * count])
        what = rng.choice(["steel", "alloy", "powder", "base metal and filler wire"])
        return _Draft(
            "MCC-CI", columns, f"Chemical composition of the {what} ({rng.choice(_UNITS[2:7])})"
        )

    def _none(self, series: list[Composition]) -> _Draft:
        """Properties by sample ID, under a caption like those of the other layouts."""
        return _Draft("NC", [], self._template(list(series[0])))


def _compositions(table: Table, labels: TableLabels) -> list[Composition]:
    """The rows of a labelled MCC-CI table that add up to 100."""
    if not labels.lines:
        return []
    grid, axis = read_table(table), int(Line.COMPOSITION not in labels.lines[0])
    rows: dict[int, Composition] = {}
    for (r, c), (to_r, to_c) in sorted(labels.edges):
        name, quantity = grid[to_r][to_c].constituent, grid[r][c].quantity
        if name and quantity and quantity.value:
            rows.setdefault((r, c)[axis], {})[name] = quantity.value
    return [row for row in rows.values() if 1 < len(row) < 9 and abs(sum(row.values()) - 100) < 2]


def _numeric_columns(table: Table) -> list[tuple[str, ...]]:
    """The columns, but for the first, that are one header over numbers."""
    columns = list(zip(*read_table(table), strict=True))[1:]
    return [
        tuple(cell.text for cell in column)
        for column in columns
        if len(column) > 2 and not column[0].is_amount and column[1].is_amount
    ]
