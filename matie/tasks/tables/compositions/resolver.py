"""The MCC-PI extractor: completes partial rows from what the rest of the paper says.

Each way to complete a series (a template, a system, a base glass, another table) is an
explanation with a score, and the best-supported explanation that fits the rows is taken.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from matie.chemistry.composition import Expression
from matie.chemistry.composition_meaning import placeholders_in
from matie.chemistry.elements import ELEMENTS
from matie.schema import Basis, Source
from matie.tasks.tables.compositions.candidate import Candidate, log_odds
from matie.tasks.tables.compositions.mentions import Mention, listed_values
from matie.tasks.tables.compositions.multi_cell import Series
from matie.tasks.tables.compositions.rows import Amounts
from matie.tasks.tables.compositions.samples import bind_placeholders
from matie.tasks.tables.compositions.scene import Scene
from matie.tasks.tables.compositions.solver import VARIABLES, constituent_for, names_of, solve

#: How much a mention counts by where it stands. Those of the table itself count OWN.
PLACES = {
    "title": 3.0,
    "abstract": 2.6,
    "caption": 2.2,
    "cell": 2.2,
    "methods": 2.2,
    "introduction": 0.6,
}
OWN = 5.0
#: How much each way of completing counts, beside its mention's place.
WAYS = {"template": 3.0, "solved": 2.6, "known": 2.2, "system": 0.8, "base": 0.0, "host": -0.5}
#: Explanations that are tried on every row, best supported first.
MAX_TRIED = 12

_EXCESS = re.compile(
    r"in excess|over 100|above 100|in addition to (?:the )?100|super-?addition", re.I
)
_HOSTS = {
    "silica": "SiO2",
    "silicate": "SiO2",
    "borate": "B2O3",
    "phosphate": "P2O5",
    "tellurite": "TeO2",
    "germanate": "GeO2",
}
_HOST = re.compile(rf"\b({'|'.join(_HOSTS)})\b", re.I)

Constituents = dict[str, float]


@dataclass
class Explanation:
    way: str
    score: float
    complete: Callable[[Amounts], Constituents | None]
    source: Source | None = None
    basis: Basis | None = None
    mention: Mention | None = None
    results: list[Constituents | None] = field(default_factory=list)


class Resolver:
    """Completes the series of one table. `known` are the paper's complete compositions."""

    def __init__(self, scene: Scene, known: Sequence[tuple[Candidate, Source]]) -> None:
        self._scene, self._known = scene, known
        self._caption_values = listed_values(scene.units.notes_text)

    def resolve(self, series: Series) -> list[Candidate]:
        rows = series.open
        explanations = sorted(self._explanations(rows), key=lambda e: -e.score)[:MAX_TRIED]
        for explanation in explanations:
            explanation.results = [explanation.complete(row) for row in rows]
        candidates = []
        for index, row in enumerate(rows):
            ranked = sorted(
                ((self._fit(e, rows, index), e) for e in explanations if e.results[index]),
                key=lambda pair: -pair[0],
            )
            if ranked:
                score, best = ranked[0]
                rival = next(
                    (s for s, e in ranked if not _alike(e.results[index], best.results[index])), -9
                )
                candidates.append(self._candidate(series, row, best, index, score, score - rival))
        return candidates

    def _fit(self, explanation: Explanation, rows: list[Amounts], index: int) -> float:
        """The explanation's score, less for rows of the same sort that it cannot complete."""
        row = rows[index]
        sort = [
            r is not None
            for r, other in zip(explanation.results, rows, strict=True)
            if other.values.keys() == row.values.keys()
        ]
        score = explanation.score - 4 * (1 - sum(sort) / len(sort))
        mention = explanation.mention
        if mention and mention.cell and mention.table == self._scene.table.index:
            # Of several templates in the table, a row follows the nearest one before it.
            at, own = row.view.cell(*mention.cell), row.view.cell(*row.cells[0])
            distance = own[0] - at[0] + abs(own[1] - at[1]) / 10
            score += 1 / (1 + distance) + 1 if at[0] <= own[0] else -1
        return score

    def _candidate(
        self,
        series: Series,
        row: Amounts,
        best: Explanation,
        index: int,
        score: float,
        margin: float,
    ) -> Candidate:
        constituents = best.results[index]
        assert constituents
        stated = None if row.basis or best.basis else self._scene.units.in_text(constituents)
        evidence = {
            f"pi {best.way}": 1.0,
            "pi network": log_odds(row.belief),
            "pi partial": series.partial,
            "pi support": min(score - WAYS[best.way], 6) / 3 - 1,
            "pi rival": math.exp(-margin),
            "pi unit": float(row.basis is not None or bool(VARIABLES & row.values.keys())),
            "pi one row": float(len({tuple(r.values.items()) for r in series.open}) == 1),
            "pi bases differ": float(len({row.basis, best.basis} - {None}) > 1),
        }
        additions = best.mention.expression.meaning.additions if best.mention else ()
        return Candidate(
            "MCC-PI",
            row.place,
            constituents,
            evidence,
            basis=row.basis or best.basis or (stated[0] if stated else None),
            determination=row.determination if best.way == "known" else None,
            sample=row.sample,
            context=[*filter(None, [best.source]), *row.context, *([stated[1]] if stated else [])],
            additions=dict(additions),
        )

    def _explanations(self, rows: list[Amounts]) -> Iterator[Explanation]:
        given = {name for row in rows for name in (*row.values, *row.aliases.values())}
        constituents = given - VARIABLES
        fractions = max((x for row in rows for x in row.values.values()), default=0) <= 1
        for mentions in self._scene.paper.by_meaning:
            mention = max(mentions, key=self._weight)
            expression = mention.expression
            score = self._weight(mention) + 0.5 * math.log(len(mentions))
            basis = mention.basis or next(filter(None, (m.basis for m in mentions)), None)
            named = all(constituent_for(name, list(expression.names)) for name in constituents)
            complete: Callable[[Amounts], Constituents | None]
            if expression.kind == "system":
                if not constituents or (
                    not named and not expression.placeholders and len(constituents) == 1
                ):
                    continue
                way, complete = "system", self._system(expression, fractions)
            elif expression.variables or expression.placeholders:
                if given and not (
                    given & expression.variables
                    or (constituents and (named or expression.placeholders))
                ):
                    continue
                way = "solved" if constituents and not given & expression.variables else "template"
                complete = self._template(mention, fractions)
                score += self._listed(mentions, rows)
            elif (
                constituents
                and expression.whole
                and not any(constituent_for(n, list(expression.names)) for n in constituents)
            ):
                way, complete = "base", self._base(expression.amounts() or {})
            else:
                continue
            yield Explanation(way, score + WAYS[way], complete, mention.source, basis, mention)
        if constituents:
            yield from self._from_known(rows)
            yield from self._from_host(constituents, fractions)

    def _weight(self, mention: Mention) -> float:
        return OWN if mention.table == self._scene.table.index else PLACES.get(mention.place, 1.2)

    def _listed(self, mentions: list[Mention], rows: list[Amounts]) -> float:
        """More where the paper lists the table's own values after the template."""
        values = {x for row in rows for x in row.values.values()}
        listed = {x for mention in mentions for xs in mention.values.values() for x in xs}
        return 1.5 * len(values & listed) / len(values) if values else 0

    def _symbols(self, row: Amounts, expression: Expression) -> dict[str, str]:
        if not expression.placeholders:
            return {}
        symbols = bind_placeholders(row.view, row.row, expression.names, self._scene.paper.choices)
        generic = [name for name in expression.names if placeholders_in(name)]
        new = [
            name for name in row.values if name not in VARIABLES and name not in expression.names
        ]
        if not symbols and len(generic) == len(new) == 1:
            return {generic[0]: new[0]}  # The header Li2O names the template's M2O.
        return symbols

    def _template(
        self, mention: Mention, fractions: bool
    ) -> Callable[[Amounts], Constituents | None]:
        template = mention.expression
        stated = mention.values | self._caption_values
        fixed = {name: xs[0] for name, xs in stated.items() if len(xs) == 1}
        # A variable that is a share of 1 may be tabulated in percent.
        too_large = {
            name for name in template.variables if not fractions and _is_fraction(template, name)
        }

        def complete(row: Amounts) -> Constituents | None:
            symbols = self._symbols(row, template)
            printed = {row.aliases.get(name, name): x for name, x in row.values.items()}
            values = {
                n: x / 100 if n in too_large else x
                for n, x in printed.items()
                if n in template.variables
            }
            if len(values) < len(printed) and not printed.keys() & VARIABLES - values.keys():
                names = names_of(template, symbols)
                scale = 100 if fractions and template.whole == 1 else 1
                targets = {
                    constituent_for(name, names) or name: x * scale
                    for name, x in row.values.items()
                    if row.aliases.get(name, name) not in values
                }
                known = values if len(template.variables) <= len(printed) else fixed | values
                return _amounts(template, solve(template, targets, known, symbols), symbols)
            if printed and not values:
                return None
            return _amounts(template, fixed | values, symbols)

        return complete

    def _system(
        self, system: Expression, fractions: bool
    ) -> Callable[[Amounts], Constituents | None]:
        """In SiO2-Al2O3 glasses, what is not Al2O3 is SiO2."""

        def complete(row: Amounts) -> Constituents | None:
            names = names_of(system, self._symbols(row, system))
            given = {constituent_for(name, names): x for name, x in row.values.items() if x}
            missing = [name for name in names if name not in row.values and name not in given]
            if None in given or len(missing) != 1 or placeholders_in(missing[0]):
                return None
            return _with_rest(
                {str(n): x for n, x in given.items()},
                {missing[0]: 100},
                _in_fractions(row, fractions),
            )

        return complete

    def _base(self, base: Constituents) -> Callable[[Amounts], Constituents | None]:
        """A dopant replaces part of a base glass, unless the paper says that it is in excess."""

        def complete(row: Amounts) -> Constituents | None:
            if row.values.keys() & VARIABLES or row.total > 30:
                return None
            if self._scene.paper.says(_EXCESS):
                return base | {name: x for name, x in row.values.items() if x}
            return _with_rest(row.values, base, False)

        return complete

    def _from_known(self, rows: list[Amounts]) -> Iterator[Explanation]:
        """Rows such as "40AgI" that stand for a composition given in full elsewhere."""
        known = [(c.constituents, c.sample, c.basis, source) for c, source in self._known]
        for mentions in self._scene.paper.by_meaning:
            if mentions[0].expression.whole and (amounts := mentions[0].expression.amounts()):
                known.append((amounts, None, mentions[0].basis, mentions[0].source))
        for row in rows:
            matches = [
                entry
                for entry in known
                if all(abs(entry[0].get(name, 0) - x) < 0.006 for name, x in row.values.items())
                and len({row.basis, entry[2]} - {None}) < 2
                and (row.total or (row.sample and row.sample == entry[1]))
            ]
            matches = [
                entry for entry in matches if row.sample and entry[1] == row.sample
            ] or matches
            if matches and all(_alike(entry[0], matches[0][0]) for entry in matches):
                amounts, _, basis, source = matches[0]
                yield Explanation(
                    "known",
                    WAYS["known"] + 2,
                    lambda other, row=row, amounts=amounts: (
                        amounts
                        if other.values == row.values and other.sample == row.sample
                        else None
                    ),  # type: ignore[misc]
                    source,
                    basis,
                )

    def _from_host(self, constituents: set[str], fractions: bool) -> Iterator[Explanation]:
        """ "Lithium silicate glasses" with only Li2O given are Li2O and SiO2."""
        table, document = self._scene.table, self._scene.paper.document
        if len(constituents) != 1 or constituents & ELEMENTS:
            return
        for block in document.blocks:
            if block.kind == "title" or block.index == table.caption_block:
                hosts = list(_HOST.finditer(block.text))
                if len(hosts) == 1 and (host := _HOSTS[hosts[0][0].lower()]) not in constituents:
                    yield Explanation(
                        "host",
                        WAYS["host"] + (1 if block.kind == "title" else 2),
                        lambda row, host=host: _with_rest(
                            row.values, {host: 100}, _in_fractions(row, fractions)
                        ),  # type: ignore[misc]
                        document.cite(block.index, *hosts[0].span()),
                    )


def _is_fraction(template: Expression, variable: str) -> bool:
    """Whether the template has a negative amount once `variable` passes 1."""
    small = dict.fromkeys(template.variables, 0.01)
    symbols = dict.fromkeys(template.placeholders, "H")
    return template.amounts(small | {variable: 1.2}, symbols) is None and template.kind != "formula"


def _in_fractions(row: Amounts, fractions: bool) -> bool:
    """Values of at most 1 are fractions only where the header has no percent sign."""
    return fractions and not any(
        "%" in row.view.table.cells[r][c] for r, c in row.place.headers + row.cells
    )


def _amounts(
    template: Expression, values: dict[str, float] | None, symbols: dict[str, str]
) -> Constituents | None:
    return None if values is None else template.amounts(values, symbols)


def _with_rest(given: Constituents, rest: Constituents, fractions: bool) -> Constituents | None:
    percentages = {name: x * (100 if fractions else 1) for name, x in given.items()}
    if (left := 100 - sum(percentages.values())) < 0:
        return None
    total = sum(rest.values())
    found = {name: left * x / total for name, x in rest.items()} | percentages
    return {name: round(x, 6) for name, x in found.items() if x > 1e-9}


def _alike(a: Constituents | None, b: Constituents | None) -> bool:
    return bool(
        a and b and a.keys() == b.keys() and all(abs(a[name] - b[name]) < 0.02 for name in a)
    )
