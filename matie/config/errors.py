"""Errors that the user can put right."""

import difflib
from collections.abc import Iterable


class ConfigError(ValueError):
    """Wrong usage, config, archive or dataset. The command line prints it and exits with 2."""


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """A sentence naming the closest choice, or all of them where none is close."""
    choices = sorted(choices)
    if close := difflib.get_close_matches(wrong, choices, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(choices)}." if choices else "None is taken here."
