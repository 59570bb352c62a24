"""Simple LaTeX to marked text."""

import re
import unicodedata
from collections.abc import Iterator

from matie.ingest import scripts
from matie.ingest.entities import entity_text

_TOKEN = re.compile(r"\\[A-Za-z]+\*?\s*|\\.|.", re.DOTALL)
_SYMBOLS = {
    "cdot": "·", "bullet": "·", "circ": "∘", "degree": "°", "textdegree": "°", "celsius": "°C",
    "pm": "±", "textpm": "±", "mp": "∓", "times": "×", "texttimes": "×", "sim": "~",
    "approx": "≈", "infty": "∞", "to": "→", "ldots": "…", "dots": "…", "cdots": "…", "AA": "Å",
    "angstrom": "Å", "percent": "%", "textmu": "μ", "micro": "μ", "textminus": "−", "prime": "′",
    "textendash": "–", "partial": "∂", "ast": "*", "sqrt": "√", "quad": " ", "qquad": " ",
    ",": " ", ";": " ", ":": " ", " ": " ", "\\": " ", "!": "",
}  # fmt: skip
#: Commands that only set a style or a size.
_STYLE = re.compile(
    r"(?:math|text)(?:rm|bf|it|sf|tt|cal|bb|normal|up|scr|frak|op|rel|ord)?|rm|bf|it|cal|emph|bm"
    r"|[hm]box|boldsymbol|varvec|operatorname|ensuremath|left|right|[bB]igg?[lr]?|(?:no)?limits"
    r"|(?:display|text|script)style|overline|bar|hat|tilde|vec|dot|underline|mathop|ce|si|unit"
)
_DISCARDED = ("begin", "end", "label", "tag", "hspace", "vspace", "phantom", "color")
_MAX_DEPTH = 40
_MATH = re.compile(
    r"\$\$([^$]{1,2000})\$\$|(?<![\\$])\$(?!\s)([^$]{1,500})(?<![\s\\])\$"
    r"|\\\(((?:(?!\\[()]).){1,500})\\\)|\\\[((?:(?!\\[\[\]]).){1,2000})\\\]"
    r"|(\\(?:text(?:sub|super)script|ce)\{[^{}]{1,200}\})",
    re.DOTALL,
)
_BARE_SCRIPT = re.compile(r"(?<=[\w)\]}])([_^])\{([^{}]{1,40})\}")


def latex_text(source: str) -> str:
    """The marked text of a formula, which may come wrapped in a whole LaTeX document."""
    body = source.rpartition("\\begin{document}")[2].partition("\\end{document}")[0]
    return _group(iter(_TOKEN.findall(body.strip())), 0)


def expand_latex(text: str) -> str:
    """`text` with the formulas in it, such as "$10^{-3}$", as marked text."""
    if "$" in text or "\\" in text:
        text = _MATH.sub(_formula, text).replace("\\%", "%")
    if "{" in text:
        text = _BARE_SCRIPT.sub(lambda match: latex_text(match[0]), text)
    return text


def _formula(match: re.Match[str]) -> str:
    body = match[match.lastindex or 0]
    prices = match[2] and match.string[match.end() : match.end() + 1].isdigit()
    if prices and not re.search(r"[\\_^]", body) and body[0].isdigit():
        return match[0]
    return latex_text(body)


def _group(tokens: Iterator[str], depth: int) -> str:
    parts = []
    for token in tokens:
        if token == "}" and depth:
            break
        parts.append(_atom(token, tokens, depth))
    return "".join(parts)


def _argument(tokens: Iterator[str], depth: int) -> str:
    token = next((token for token in tokens if not token.isspace()), "")
    text = _atom(token, tokens, depth + 1)
    return text or (
        _argument(tokens, depth + 1) if token[:1] == "\\" and depth < _MAX_DEPTH else ""
    )


def _atom(token: str, tokens: Iterator[str], depth: int) -> str:
    if depth > _MAX_DEPTH or token in ("$", "}"):
        return ""
    if token == "{":
        return _group(tokens, depth + 1)
    if token in ("~", "&"):
        return " "
    if token[:1] != "\\" and token not in ("^", "_"):
        return token
    name = token.removeprefix("\\").rstrip("* \n") or " "
    if token == "^" or name == "textsuperscript":
        return scripts.power(_argument(tokens, depth))
    if token == "_" or name == "textsubscript":
        return scripts.sub(_argument(tokens, depth).replace(" ", ""))
    if name in ("frac", "dfrac", "tfrac"):
        return fraction(_argument(tokens, depth), _argument(tokens, depth))
    if name == "SI":
        return f"{_argument(tokens, depth)} {_argument(tokens, depth)}"
    if name in _DISCARDED:
        _argument(tokens, depth)
        return ""
    if _STYLE.fullmatch(name):
        return ""
    return _symbol(name)


def _symbol(name: str) -> str:
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    known = entity_text(name.removeprefix("var").removeprefix("up").removeprefix("Up"))
    return unicodedata.normalize("NFKC", known) if known and name not in ("ln", "in") else name


def fraction(numerator: str, denominator: str) -> str:
    parts = (numerator.strip(), denominator.strip())
    return "/".join(f"({part})" if re.search(r".[+\-−/ ]", part) else part for part in parts)
