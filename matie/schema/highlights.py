"""Sentences selected by screening."""

from matie.schema.records import Record


class HighlightRecord(Record):
    """A selected sentence (`source`) and the sentences around it (`context`)."""

    screen: str
    property_ids: tuple[str, ...] = ()
