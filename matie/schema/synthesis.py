"""Synthesis procedures as action graphs."""

import hashlib
from typing import Any, Literal

from matie.schema.base import Frozen
from matie.schema.records import Record
from matie.schema.source import TextSource


class SynthesisEntity(Frozen):
    """A typed mention. The shipped model has PcMSP's 13 types."""

    type: str
    source: TextSource


class SynthesisRelation(Frozen):
    """A link within one sentence. `head` and `tail` index the record's `entities`."""

    type: str
    head: int
    tail: int


class Stated(Frozen):
    """Something that the paper prints, with its value, range or bound in `unit` if it has one."""

    text: str
    source: TextSource
    value: float | None = None
    min: float | None = None
    max: float | None = None
    unit: str | None = None


class SynthesisMaterial(Frozen):
    """A material's node in the graph. `composition_id` is set on targets only."""

    node: str
    name: str
    source: TextSource
    amount: Stated | None = None
    purity: Stated | None = None
    supplier: Stated | None = None
    composition_id: str | None = None


class SynthesisStep(Frozen):
    """An operation's node. `action` is normalised, and `source` cites the paper's own word."""

    node: str
    action: str
    source: TextSource
    temperature: Stated | None = None
    time: Stated | None = None
    rate: Stated | None = None
    pressure: Stated | None = None
    atmosphere: Stated | None = None
    device: Stated | None = None


class SynthesisEdge(Frozen):
    """A material into a step, a step to the one that takes its product, or a step to a target.

    `source` cites the words that carry the link across sentences, such as "the mixture".
    """

    type: Literal["input", "next", "output"]
    head: str
    tail: str
    source: TextSource | None = None


class SynthesisRecord(Record):
    """One procedure. `source` is its first sentence, and `context` the others.

    `edges` join the `node` names of materials and steps, and hold no cycle. `auxiliaries` are
    solvents and other materials that do not end up in the product. `other_targets` are made in
    the same way as `target`.
    """

    target: SynthesisMaterial | None = None
    other_targets: tuple[SynthesisMaterial, ...] = ()
    method: Stated | None = None
    precursors: tuple[SynthesisMaterial, ...] = ()
    auxiliaries: tuple[SynthesisMaterial, ...] = ()
    steps: tuple[SynthesisStep, ...] = ()
    edges: tuple[SynthesisEdge, ...] = ()
    entities: tuple[SynthesisEntity, ...] = ()
    relations: tuple[SynthesisRelation, ...] = ()

    def model_post_init(self, context: Any, /) -> None:
        """The id depends on where the procedure starts, not on what was found in it."""
        if not self.id:
            identity = b"synthesis" + self.model_dump_json(include={"document", "source"}).encode()
            self.__dict__["id"] = hashlib.blake2b(identity, digest_size=10).hexdigest()

    @property
    def targets(self) -> tuple[SynthesisMaterial, ...]:
        return (self.target, *self.other_targets) if self.target else self.other_targets
