"""The thesis's text cleaning (section 4.2.1). What is removed becomes spaces, so offsets hold."""

import re
from collections.abc import Callable
from typing import Literal

from matie.text.fold import lowered

PreprocessorName = Literal["lowercase", "no_digits", "no_punctuation", "balanced_parentheses"]


def _no_digits(text: str) -> str:
    return re.sub(r"\d", " ", text)


def _no_punctuation(text: str) -> str:
    """Degree and equals signs stay."""
    return re.sub(r"[^\w\s°=]|_", " ", text)


def _balanced_parentheses(text: str) -> str:
    characters, opened = list(text), []
    for bracket in re.finditer(r"[()]", text):
        if bracket[0] == "(":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
        else:
            characters[bracket.start()] = " "
    for index in opened:
        characters[index] = " "
    return "".join(characters)


PREPROCESSORS: dict[PreprocessorName, Callable[[str], str]] = {
    "lowercase": lowered,
    "no_digits": _no_digits,
    "no_punctuation": _no_punctuation,
    "balanced_parentheses": _balanced_parentheses,
}
