"""Follows "the mixture" and "solution A" from step to step."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from matie.tasks.synthesis.graph import Span
from matie.tasks.synthesis.mentions import Mentions
from matie.tasks.synthesis.names import LABEL, is_generic, name_key

_APART = re.compile(r"\b(?:separately|a separate|meanwhile|in parallel|at the same time)\b", re.I)
_DEFINITE = re.compile(r"\b(?:[Tt]he|[Tt]his|[Tt]hese|above) (?:[\w-]+ ){0,2}$")
_SOLVING, _JOINING = ("dissolve", "disperse"), ("mix", "add")


@dataclass
class _Strand:
    """Material in hand: the last step done to it, and the names that it has had."""

    last: str
    names: set[str] = field(default_factory=set)


class Strands:
    """Steps follow each other in the order of the text, as the paper assumes (section 4.4).

    A sentence that starts from fresh materials may open a strand of its own, which joins the
    others where it is named, or at the next mixing. A step only follows earlier steps.
    """

    def __init__(self) -> None:
        self._open: list[_Strand] = []

    def has_made(self, name: str) -> bool:
        return any(name_key(name) in strand.names for strand in self._open)

    def name_latest(self, sentence: Mentions) -> None:
        made = (name_key(sentence.quote(s)) for s in sentence.of_type("Material-intermedium"))
        self._open[-1].names |= {*made, *_labels(sentence)}

    def go_on(self, node: str) -> str:
        """A later step of a sentence follows the one before it, which is returned."""
        earlier, self._open[-1].last = self._open[-1].last, node
        return earlier

    def take_up(
        self, sentence: Mentions, node: str, action: str, pointers: Sequence[Span], is_fresh: bool
    ) -> Iterator[tuple[str, Span | None]]:
        """The steps that a sentence's first step follows, each with the words that say so.

        `pointers` are its participants that are not new, and `is_fresh` says that it has others.
        """
        specific = {name_key(q): s for s in pointers if not is_generic(q := sentence.quote(s))}
        specific |= _labels(sentence)
        sources: list[tuple[_Strand, Span | None]] = []
        for strand in self._open:
            if named := [span for key, span in specific.items() if key in strand.names]:
                sources.append((strand, named[0]))
        definite = [s for s in pointers if _DEFINITE.search(sentence.text[: s[1]][-60:])]
        is_apart = (
            is_fresh and not definite and (action in _SOLVING or _APART.search(sentence.text))
        )
        if not sources and not is_apart:
            joins_all = action in _JOINING and not is_fresh
            pointer = next(iter(definite or pointers), None)
            sources = [(s, pointer) for s in (self._open if joins_all else self._open[-1:])]
        elif len(sources) == 1 and action in _JOINING and sources[0][0] is not self._open[-1]:
            others = [span for span in definite if is_generic(sentence.quote(span))]
            sources += [(self._open[-1], span) for span in others[:1]]
        joined = _Strand(node)
        for strand, span in sources:
            self._open.remove(strand)
            joined.names |= strand.names
            yield strand.last, span
        self._open.append(joined)


def _labels(sentence: Mentions) -> dict[str, Span]:
    return {match[0].lower(): ("", *match.span()) for match in LABEL.finditer(sentence.text)}
