"""Properties from tables, each linked to its composition. `docs/properties.md` has the rules."""

from matie.tasks.tables.properties.records import extract_properties

__all__ = ["extract_properties"]
