"""Which material does a value belong to: one in its sentence, one named earlier, or none?"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from matie.chemistry.materials import Material
from matie.tasks.properties.chooser import Features, strong
from matie.tasks.properties.clusters import Clusters
from matie.tasks.properties.findings import Finding, Mention, quantity_entities
from matie.tasks.properties.layout import Layout, bucket
from matie.tasks.properties.phrases import Entity

#: A value is weighed against this many mentions on each side, and those that a list aligns.
NEIGHBOURS = 4
#: How far back a material is looked for in the body. An abstract is read twice as far.
SENTENCES_BACK = 4
_UNSURE = ("element", "label")
_MAX_EARLIER = 6
_MAX_SPELT = 4
_FRACTIONS = (0.01, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99)
_BREAKS = frozenset(
    [
        "while",
        "whereas",
        "than",
        ";",
        "compared",
        "which",
        "but",
        "that",
        "to",
        "with",
        "and",
        ",",
        "from",
        "when",
        "by",
        "as",
        "(",
        ")",
        "V",
        "S",
        "respectively",
        "its",
        "their",
        "like",
    ]
)
_ANAPHOR = re.compile(
    r"\b(?:its?|(?:this|the|our) (?:\w+ )?(?:compound|material|system|crystal|film|sample|phase"
    r"|monolayer|alloy|polymer|glass|device|structure|product|powder|nano\w+)s?)\b"
)
#: What stands before a material that is a substrate, a reagent or a comparison.
_OBLIQUE = re.compile(
    r"(?:(?P<support>(?:\b(?:grown?|grew|deposited|supported|sputtered|made|coated|films?|layers?|it"
    r"|transferred|exfoliated|flakes|dots)|[A-Z][a-z]?\d*|ene) on(?:to)?|(?:capped|covered) with"
    r"|(?:encapsulated|embedded|dissolved|dispersed) in)"
    r"|\b(?P<foil>than(?: (?:in|for))?|[Ll]ike|[Uu]nlike|(?:that|those) of|analog(?:ue)? of"
    r"|(?:[Cc]ompar\w+|[Ss]imilar|contrast|relative|isostructural|[Aa]nalogous) (?:to|with))"
    r"|\b(?P<means>from|with|by|using|into|under|via|against|such as)|\b(?P<within>in))"
    r"(?: (?!of )[a-z-]+){0,2} $"
)
_SERIES = re.compile(r"\b(?:glasses|polymers|copolymers|alloys|compounds|materials|series|other)\b")


class Pairing:
    """The options of the values that were found in one sentence."""

    def __init__(self, layout: Layout, findings: Sequence[Finding], clusters: Clusters) -> None:
        self._layout, self._findings, self._clusters = layout, findings, clusters
        self._sentence = layout.sentence
        self._materials = self._sentence.materials
        self._tokens = [layout.at(material.start) for material in self._materials]
        self._values = [layout.at(finding.value.start) for finding in findings]
        self._index = {token: i for i, token in enumerate(self._tokens)}
        self._runs = layout.runs(self._tokens)
        self._run_of = {token: run for run in self._runs for token in run}
        blocks = self._sentence.reading.paper.document.blocks
        #: An abstract is about one thing more often than a paragraph of the body is.
        self._summary = len(blocks) <= 3 or blocks[self._sentence.block].kind == "abstract"
        self._roles = [_role(self._sentence.text, material) for material in self._materials]
        self._general = list(self._sentence_features())
        earlier = [mention.material for mention, _ in self._earlier]
        self._earlier_heads = {material.head for material in earlier}
        self._has_topic = self._summary and any(m.kind not in _UNSURE for m in earlier)
        self._own = [list(self._mention_features(i)) for i in range(len(self._tokens))]
        firsts = {
            m.name: i for i, m in reversed(list(enumerate(self._materials))) if m.kind != "element"
        }
        self._distinct = sorted(self._tokens[i] for i in firsts.values())

    def options(self, v: int) -> tuple[list[Mention | None], list[Features]]:
        """The mentions that value `v` may belong to, then none, with the features of each."""
        aligned = self._aligned(v)
        near = bisect_left(self._tokens, self._values[v])
        chosen = {*range(max(0, near - NEIGHBOURS), min(len(self._tokens), near + NEIGHBOURS))}
        chosen |= {self._index[token] for token, (right, _) in aligned.items() if right}
        chosen |= {0} if self._tokens else set()
        mentions: list[Mention | None] = []
        options = []
        for i in sorted(chosen):
            mentions.append(Mention(self._sentence, self._materials[i]))
            marks = aligned.get(self._tokens[i], (False, []))[1]
            options.append([*self._own[i], *marks, *self._pair_features(v, i)])
        size = f"values {min(3, len(self._peers(v)))}"
        partner = self._earlier_partner(v)
        for mention, features in self._earlier:
            marks = [f"earlier {size}"]
            if partner:
                right = partner.material.head == mention.material.head
                mention, marks = partner if right else mention, strong([f"list even {right}"])
            mentions.append(mention)
            options.append([*features, *marks])
        none = [f"none {feature}" for feature in (*self._general, size)]
        return [*mentions, None], [*options, none]

    def _earlier_partner(self, v: int) -> Mention | None:
        """The value's counterpart, if the last sentence with materials lists as many as values."""
        peers = self._peers(v)
        if len(peers) < 2 or not self._earlier or self._distinct:
            return None
        source = self._earlier[0][0].sentence
        listed = [m for m in source.materials if m.kind != "element"]
        distinct = len({material.name for material in listed}) == len(listed) == len(peers)
        return Mention(source, listed[peers.index(v)]) if distinct else None

    def _peers(self, v: int) -> list[int]:
        name = self._findings[v].specifier.property
        return [i for i, f in enumerate(self._findings) if f.specifier.property == name]

    def _aligned(self, v: int) -> dict[int, tuple[bool, Features]]:
        """Marks the members of each enumeration that is as long as the value's own."""
        peers, group = self._peers(v), self._findings[v].value.group
        listed = [i for i in peers if self._findings[i].value.group == group]
        cue = self._layout.respectively
        marks: dict[int, tuple[bool, Features]] = {}
        for name, values, runs in (
            ("list", listed, self._runs),
            ("all", peers if peers != listed else [], self._runs),
            ("distinct", peers, [self._distinct]),
        ):
            for run in runs if len(values) > 1 else ():
                slots = [t for t in run for _ in range(self._width(t))]
                if len(slots) != len(values) and (name != "list" or len(run) < 2):
                    continue
                rank = values.index(v)
                fit = "even" if len(slots) == len(values) else "uneven"
                target = (
                    slots[rank % len(slots)]
                    if len(values) % len(slots) == 0
                    else slots[min(rank, len(slots) - 1)]
                )
                for token in run[:] if len(run) < 9 else self._near(run, target):
                    right, features = marks.get(token, (False, []))
                    mark = f"{name} {fit} {token == target}"
                    marks[token] = (
                        right or token == target,
                        [*features, *strong([mark]), f"{mark} {cue}"],
                    )
        return marks

    def _near(self, run: list[int], target: int) -> list[int]:
        return [target, *(t for t in {*run[: NEIGHBOURS + 1], *run[-NEIGHBOURS:]} if t != target)]

    def _width(self, token: int) -> int:
        variable = self._materials[self._index[token]].variable
        return len(variable.values) if variable else 1

    def _mention_features(self, i: int) -> Iterator[str]:
        material, m, word = self._materials[i], self._tokens[i], self._layout.word
        yield from ("own", f"kind {material.kind}", f"rank {min(i, 2)}", f"before {word(m - 1)}")
        yield from (f"before {word(m - 2)} {word(m - 1)}", f"after {word(m + 1)}")
        if material.kind in ("label", "defined"):
            yield f"called {material.head}"
        yield f"kind {material.kind} in body {not self._summary}"
        if material.attached:
            yield f"attached {material.attached == 'based'}"
        if material.name != material.head:
            yield "qualified"
        if all(other.head == material.head for other in self._materials):
            yield from ("only", f"only {material.kind}")
        if self._layout.depths[m]:
            yield "bracketed"
        if material.head in self._earlier_heads:
            yield "named earlier"

    def _pair_features(self, v: int, i: int) -> Iterator[str]:
        layout, finding, m = self._layout, self._findings[v], self._tokens[i]
        listed, run = layout.list_of(finding.value), self._run_of[m]
        s, first, last = (layout.at(x.start) for x in (finding.specifier, listed[0], listed[-1]))
        order = "".join(name for _, name in sorted([(m, "M"), (s, "S"), (first, "V")]))
        ends = (run[0], run[-1]) if len(listed) > 1 else (m, m)
        yield order
        for name, (low, high) in (("V", (first, last)), ("S", (s, s))):
            side = f"M{name}" if m < low else f"{name}M"
            between = (
                layout.words[ends[1] + 1 : low] if m < low else layout.words[high + 1 : ends[0]]
            )
            yield f"{side} distance {bucket(len(between))}"
            yield f"{order} {name} distance {bucket(len(between)) // 2}"
            yield f"{side} others {min(2, between.count('M'))}"
            if len(between) <= _MAX_SPELT:
                yield f"{side} between {' '.join(between)}"
            if between:
                yield from (f"{side} opens {between[0]}", f"{side} closes {between[-1]}")
            yield from (f"{side} has {word}" for word in _BREAKS.intersection(between))
        role, apart = self._roles[i], min(abs(m - first), abs(m - last)) > 3
        yield from strong([f"role {role} apart {apart}"])
        if role in ("support", "foil"):
            yield from strong(
                [f"{role} {order} bound {layout.words[m + 1 : first] in (['('], []) and m < first}"]
            )
        if self._has_topic and self._materials[i].head not in self._earlier_heads:
            yield from strong([f"newcomer {role if role in ('support', 'foil') else ''}"])
        yield f"{order} before {layout.word(ends[0] - 1)}"
        if any(0 < other - m <= 3 and not first <= other <= last for other in self._values):
            yield "another value follows"
        if any(0 < m - other <= 3 and not first <= other <= last for other in self._values):
            yield f"another value leads {layout.word(m - 1) in ('for', '(', 'of', 'in')}"
        if len(self._findings) * len(self._tokens) <= 64:
            yield from self._pattern_features(finding, i)

    def _pattern_features(self, finding: Finding, i: int) -> Iterator[str]:
        """What Snowball's patterns make of this pair on its own."""
        material, specifier = self._materials[i], finding.specifier
        entities = [
            Entity(material.start, material.end, "compound"),
            Entity(specifier.start, specifier.end, "specifier"),
            *quantity_entities(self._sentence, finding.value),
        ]
        phrase = self._clusters.similarity.phrase(self._sentence.text, entities)
        confidence, best = self._clusters.match(phrase)
        yield from (f"confidence over {edge}" for edge in _FRACTIONS if confidence > edge)
        if best >= self._clusters.thresholds.high:
            yield "inside a cluster"

    def _sentence_features(self) -> Iterator[str]:
        lower = self._sentence.text.lower()
        kinds = {m.kind if m.kind in _UNSURE else "sure" for m in self._materials}
        yield from ("bias", f"own {'sure' if 'sure' in kinds else 'unsure' if kinds else 'none'}")
        if _ANAPHOR.search(lower):
            yield "anaphor"
        if _SERIES.search(lower):
            yield "series"
        for finding in self._findings[:1]:
            s = self._layout.at(finding.specifier.start)
            yield f"after S {self._layout.word(s + 1)} {self._layout.word(s + 2)}"
            owner = [*takewhile(_continues_phrase, self._layout.words[s + 2 : s + 14])]
            named = "M" in owner or _ANAPHOR.search(" ".join(owner))
            if self._layout.word(s + 1) == "of" and owner and not named:
                yield "owner unnamed"
            yield f"before S {self._layout.word(s - 1)}"
            yield f"shape {finding.value.value is None}"

    @cached_property
    def _earlier(self) -> list[tuple[Mention, Features]]:
        """The materials of the paragraph's last few sentences and the title, one option each."""
        sentence, reading = self._sentence, self._sentence.reading
        named = zip(self._materials, self._roles, strict=True)
        if not self._summary and any(
            m.kind not in _UNSURE and role == "plain" for m, role in named
        ):
            return []
        reach = SENTENCES_BACK * (2 if self._summary else 1)
        back = range(sentence.index - 1, max(-1, sentence.index - 1 - reach), -1)
        sentences = [reading.sentence(sentence.block, index) for index in back]
        title = reading.title if reading.title is not sentence else None
        uses: dict[str, list[Mention]] = defaultdict(list)
        for earlier in [*sentences, *([title] if title else [])]:
            for material in earlier.materials:
                long = reading.abbreviation(material.head)
                uses[long.text if long else material.head].append(Mention(earlier, material))
        roles = {h: {_role(m.sentence.text, m.material) for m in ms} for h, ms in uses.items()}
        sure = [h for h, ms in uses.items() if ms[0].material.kind not in _UNSURE]
        topics = [head for head in sure if "plain" in roles[head] or "within" in roles[head]]
        counts = {head: reading.count(ms[0].material.head) for head, ms in uses.items()}
        most = max((counts[head] for head in sure), default=0)
        summary = self._summary
        general = [f"earlier {feature}" for feature in self._general]
        options = []
        likely = [head for head in uses if head in sure or counts[head] > 1]
        for head in sorted(likely, key=lambda h: (h not in topics, h not in sure))[:_MAX_EARLIER]:
            source, material = mention = uses[head][0]
            rivals = min(3, len(topics) - (head in topics))
            lead = source.text[: material.start].rsplit(None, 1)[-1:] or ["^"]
            features = [
                f"kind {material.kind}",
                f"distance {'title' if source is title else min(sentence.index - source.index, 4)}",
                f"count {min(len(uses[head]), 3)}",
                f"rivals {rivals}",
                f"rivals {min(rivals, 1)} {summary}",
                f"rank {min(2, source.materials.index(material))}",
                f"beside {min(3, len({m.head for m in source.materials}))}",
                f"lead {lead[0].lower()}",
                f"attached {bool(material.attached)}",
                f"titled {uses[head][-1].sentence is title}",
                f"summary {summary}",
                f"commonest {counts[head] >= most}",
                f"latest topic {topics[:1] == [head]}",
                *strong(f"role {role}" for role in sorted(roles[head])),
            ]
            options.append((mention, [*(f"earlier {feature}" for feature in features), *general]))
        return options


def _role(text: str, material: Material) -> str:
    if text.startswith(" substrate", material.end):
        return "support"
    match = _OBLIQUE.search(text, max(0, material.start - 48), material.start)
    return match.lastgroup or "" if match else "plain"


def _continues_phrase(word: str) -> bool:
    return word not in ("V", "is", "was", "are", "were", "(", ",", "at", "can", "has", "from")
