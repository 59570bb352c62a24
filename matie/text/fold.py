"""One spelling for characters that papers print in many ways."""

import re

_SPELLINGS = {
    "-": "‐‑‒–—―−₋﹣－─",
    " ": "\t\n\r\u00a0\u2002\u2003\u2005\u2009\u200a\u202f",
    "·": "•⋅∙‧・∗⁎",
    "+": "₊＋",
    "(": "（₍",
    ")": "）₎",
    "%": "％",
    "μ": "µ",
    "x": "ₓ𝑥",
    "y": "𝑦",
    "z": "𝑧",
    **{str(digit): chr(0x2080 + digit) for digit in range(10)},
}
_PLAIN = {variant: plain for plain, variants in _SPELLINGS.items() for variant in variants}
# Variants are rare, so a search is several times quicker than `str.translate`.
_VARIANT = re.compile(f"[{''.join(_PLAIN)}]")


def fold(text: str) -> str:
    """Plain dashes, spaces, dots and subscripts, one character for one, so offsets still hold."""
    return _VARIANT.sub(lambda variant: _PLAIN[variant[0]], text)
