"""One spelling for characters that papers print in many ways."""

import re
from collections.abc import Callable, Mapping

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
#: From this length on, a `str.replace` for each variant is quicker than one search for all.
_LONG = 120


def respeller(plain: Mapping[str, str]) -> Callable[[str], str]:
    """`str.translate` for characters that are rare, many times quicker. No value may be a key."""
    any_variant = re.compile(f"[{re.escape(''.join(plain))}]")
    ascii_variants = [variant for variant in plain if variant.isascii()]

    def respell(text: str) -> str:
        is_ascii = text.isascii()
        if not is_ascii and len(text) < _LONG:
            return any_variant.sub(lambda variant: plain[variant[0]], text)
        for variant in ascii_variants if is_ascii else plain:
            if variant in text:
                text = text.replace(variant, plain[variant])
        return text

    return respell


#: Plain dashes, spaces, dots and subscripts, one character for one, so offsets still hold.
fold = respeller({variant: plain for plain, variants in _SPELLINGS.items() for variant in variants})


def lowered(text: str) -> str:
    """Lower case with the same offsets, which "İ" would shift."""
    lower = text.lower()
    return lower if len(lower) == len(text) else text.replace("İ", "I").lower()
