"""The input of models and extractors."""

from dataclasses import dataclass, field

from matie.schema import Document, PropertyDefinition, Records


@dataclass(frozen=True)
class Paper:
    """All that a model may see when it predicts.

    `found` holds the records of the extractors that ran earlier on this document, and
    `properties` the definitions that the user adds to the catalogue.
    """

    document: Document
    found: Records = field(default_factory=Records)
    properties: tuple[PropertyDefinition, ...] = ()
