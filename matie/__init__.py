"""Turn materials science papers into records, each traced to its cell or sentence.

>>> import matie
>>> matie.extract("papers/").compositions  # doctest: +SKIP
"""

from typing import TYPE_CHECKING, Any

from matie.version import VERSION as __version__

if TYPE_CHECKING:
    from matie.pipeline.api import Extraction, extract, read

__all__ = ["Extraction", "__version__", "extract", "read"]


def __getattr__(name: str) -> Any:
    """Loads the API on first use, which keeps `import matie` and `--help` quick."""
    if name not in __all__:
        raise AttributeError(f"module 'matie' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module("matie.pipeline.api"), name)
