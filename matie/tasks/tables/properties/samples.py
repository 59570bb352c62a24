"""What the rest of a table says about a value: its sample, treatment and conditions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from matie.chemistry.catalogue import Property
from matie.chemistry.quantities import find_quantities, parse_cell
from matie.schema import Cell
from matie.tasks.tables.properties.conditions import (
    TREATMENT,
    applies,
    as_conditions,
    condition_measured_in,
)
from matie.tasks.tables.properties.headings import read_heading
from matie.tasks.tables.properties.layout import Series, is_blank
from matie.tasks.tables.properties.naming import Named
from matie.tasks.tables.properties.vocabulary import Vocabulary

SAMPLE_WORDS = (
    r"samples?|glass(?:es)?|specimens?|alloys?|materials?|compounds?|compositions?|codes?|names?"
    r"|labels?|no|nos|number|id|designation|notation|polymers?|steels?|films?|ceramics?|systems?"
    r"|composites?|formula|batch|melt|devices?|acronym|symbol"
)
_SAMPLE = re.compile(rf"\b(?:{SAMPLE_WORDS})\b|^#$", re.IGNORECASE)
_PROCESS = re.compile(
    r"condition|\bstate\b|\btemper\b|process|\bdose\b|fluence|cooling|\btime\b|duration|atmosphere"
    r"|(?:substrate|deposition|growth|holding) temp",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"\b(?:refs?|references?|source|methods?|models?|techniques?|remarks?|notes?|comments?|colou?r"
    r"|appearance|propert(?:y|ies)|parameters?|units?|values?|phases?|structure|peaks?|levels?)\b"
    r"|^(?:exp|cal|meas|theor|this work|present|literature|average|mean)",
    re.IGNORECASE,
)
_SETTINGS = {
    "temperature": re.compile(r"(?:(?:test|testing|measur\w+) )?(?:T|temp\.?|temperature)", re.I),
    "heating_rate": re.compile(r"(?!.*cool).*", re.I),
    "wavelength": re.compile(r"λ|l|wave ?length.*", re.I),
    "frequency": re.compile(r"f|freq.*", re.I),
    "load": re.compile(r"P|F|.*load", re.I),
}
_VARIABLE = re.compile(r"[xyzXYZ]")
_STATISTIC = re.compile(
    r"(?:(?:est\w+ |exp\w+ |std\.? |standard )?(?:errors?|dev(?:iation)?\.?|uncertainty)|s\.?d\.?"
    r"|accuracy|precision|difference)(?: ?\(.*\))?",
    re.IGNORECASE,
)


class Label(NamedTuple):
    """A cell that may name a sample. `key` is its column's heading, if it is a bare number."""

    text: str
    cell: Cell
    heading: str = ""
    is_name: bool = True


@dataclass
class Surroundings:
    """`labels` are the likeliest first. `row` is where the sample starts, above any blanks."""

    row: int
    labels: list[Label] = field(default_factory=list)
    treatments: list[str] = field(default_factory=list)
    conditions: dict[str, float] = field(default_factory=dict)
    cells: list[Cell] = field(default_factory=list)


class Describer:
    """Sorts the columns of a block that hold no property into labels, treatments and settings."""

    def __init__(self, block: Sequence[Series], named: Sequence[Named]) -> None:
        self._view = block[0].view
        self._body = block[0].body
        self._labels: list[Series] = []
        self._treatments: list[Series] = []
        self._settings: list[tuple[Series, str]] = []
        taken = {found.series.column for found in named}
        for series in block:
            if series.column not in taken:
                self._sort(series, first=series.column < min(taken))
        self._bands: dict[int, int] = {}
        band = block[0].head[0] if self._view.is_band(block[0].head[0]) else None
        for row in self._body:
            band = row if self._view.is_band(row) else band
            if band is not None:
                self._bands[row] = band

    def _sort(self, series: Series, first: bool) -> None:
        title = " ".join(series.headings)
        heading = read_heading(next(reversed(series.headings), ""))
        numeric = self._view.numeric
        filled = [row for row in series.body if not is_blank(series.text(row))]
        numbers = sum(numeric[row][series.column] for row in filled) > len(filled) / 2
        if numbers:
            cell = next(q for row in filled if (q := parse_cell(series.text(row))))
            whole = read_heading(title)
            for label, unit in [*whole.splits, *heading.splits, (heading.label, cell.unit)]:
                name = condition_measured_in(unit)
                if name and _SETTINGS[name].fullmatch(label) and not TREATMENT.search(title):
                    self._settings.append((series, name))
                    return
        if (
            _SAMPLE.search(title)
            and not (numbers and heading.marked_unit and not first)
            and not _PROCESS.search(title)
        ):
            self._labels.append(series)
        elif (TREATMENT.search(title) or _PROCESS.search(title)) and (
            first or not numbers or TREATMENT.search(title)
        ):
            self._treatments.append(series)
        elif (
            not numbers and filled and all(TREATMENT.match(series.text(row)) for row in filled[:2])
        ):
            self._treatments.append(series)
        elif (
            first
            and not _ASIDE.search(title)
            and (not numbers or series.column == 0 or _VARIABLE.match(title))
        ):
            self._labels.append(series)

    def is_statistic(self, row: int) -> bool:
        return bool(_STATISTIC.fullmatch(self._view.rows[row][0]))

    def _above(self, series: Series, row: int) -> int:
        """The row that a blank cell continues: the nearest filled one, within the same sample."""
        rows = self._view.rows
        while (
            not rows[row][series.column]
            and row > self._body[0]
            and not any(rows[row][: series.column])
        ):
            row -= 1
        return row

    def describe(self, named: Named, row: int) -> Surroundings:
        view, column = self._view, named.series.column
        found = Surroundings(row)
        for series in _nearest(self._labels, column):
            at = self._above(series, row)
            if not is_blank(text := series.text(at)) and not view.is_band(at):
                found.row = at if not found.labels else found.row
                title = " ".join(series.headings)
                numeric = view.numeric[at][series.column] and not text[-1].isalpha()
                is_name = not numeric or (
                    bool(_SAMPLE.search(title))
                    and not read_heading(title).marked_unit
                    and "%" not in title
                )
                found.labels.append(Label(text, view.cell(at, series.column), title, is_name))
        if not self._labels:
            while not view.rows[found.row][0] and found.row > self._body[0]:
                found.row -= 1
        for series in _nearest(self._treatments, column):
            at = self._above(series, row)
            if not is_blank(text := series.text(at)):
                quantity = parse_cell(text)
                bare = quantity is not None and not TREATMENT.search(text)
                found.treatments.append(f"{' '.join(series.headings)}: {text}" if bare else text)
                found.cells.append(view.cell(at, series.column))
        self._add_headings(found, named, row)
        settings = dict(self._settings)
        for series in _nearest(list(settings), column):
            at = self._above(series, row)
            if applies(settings[series], named.property) and (
                quantity := parse_cell(series.text(at))
            ):
                splits = read_heading(" ".join(series.headings)).splits
                units = (u for _, u in splits if condition_measured_in(u) == settings[series])
                quantity = replace(quantity, unit=quantity.unit or next(units, None))
                found.conditions.update(as_conditions(quantity))
                found.cells.append(view.cell(at, series.column))
        return found

    def _add_headings(self, found: Surroundings, named: Named, row: int) -> None:
        """Headings and titles across the table may name a sample, treatment or condition too."""
        view, series = self._view, named.series
        places = [(at, series.column) for at in series.headings.values()]
        if (band := self._bands.get(row)) is not None:
            places.append((band, 0))
        for at, column in dict.fromkeys(places):
            text = view.rows[at][column]
            if TREATMENT.search(text) and not named.property.pattern.search(text):
                found.treatments.append(text)
            else:
                conditions = read_heading(text).conditions
                found.conditions.update((k, x) for k, x in conditions if applies(k, named.property))
            found.labels.append(Label(text, view.cell(at, column), is_name=False))


def _nearest(columns: list[Series], column: int) -> list[Series]:
    """Of columns with the same headings, as in blocks side by side, the nearest on the left."""
    nearest: dict[tuple[str, ...], Series] = {}
    for series in columns:
        key = tuple(series.headings)[-1:]
        if key not in nearest or series.column < column:
            nearest[key] = series
    return list(nearest.values())


def caption_conditions(caption: str, found: Property, vocabulary: Vocabulary) -> dict[str, float]:
    """Conditions that a caption states once, for this property or for the whole table."""
    if not re.search(r"\d ?(?:K|°|deg|nm|[μµ]m|k?Hz)|oom.temp", caption):
        return {}
    mentions = vocabulary.mentions(caption[:1000])
    stated: dict[str, set[float]] = {}
    for quantity in find_quantities(caption[:1000]):
        before = [mention for mention in mentions if mention.end <= quantity.start]
        after = [mention for mention in mentions if mention.start == quantity.end + 1]
        lead = caption[max(quantity.start - 40, 0) : quantity.start]
        for name, value in as_conditions(quantity):
            if name.startswith("temperature"):
                owners = after or before[-1:]
                introduced = after or not lead or re.search(r"(?:\bat|T ?=) ?$", lead)
                if (
                    TREATMENT.search(lead)
                    or re.search(
                        r"(?:ed|ion) at $", lead.replace("measured", "").replace("determined", "")
                    )
                    or not introduced
                ):
                    continue
                if owners and owners[0].property is not found:
                    continue
            if applies(name, found) and not (
                name == "wavelength" and not (before and before[-1].property is found)
            ):
                stated.setdefault(name, set()).add(value)
    return {name: values.pop() for name, values in stated.items() if len(values) == 1}
