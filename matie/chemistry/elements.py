"""The elements that materials are made of.

The lists are spelled out so that importing them costs nothing; a test holds them against
`periodictable`.
"""

_TABLE = """
H hydrogen He helium Li lithium Be beryllium B boron C carbon N nitrogen O oxygen F fluorine
Ne neon Na sodium Mg magnesium Al aluminum Si silicon P phosphorus S sulfur Cl chlorine Ar argon
K potassium Ca calcium Sc scandium Ti titanium V vanadium Cr chromium Mn manganese Fe iron
Co cobalt Ni nickel Cu copper Zn zinc Ga gallium Ge germanium As arsenic Se selenium Br bromine
Kr krypton Rb rubidium Sr strontium Y yttrium Zr zirconium Nb niobium Mo molybdenum Tc technetium
Ru ruthenium Rh rhodium Pd palladium Ag silver Cd cadmium In indium Sn tin Sb antimony
Te tellurium I iodine Xe xenon Cs cesium Ba barium La lanthanum Ce cerium Pr praseodymium
Nd neodymium Pm promethium Sm samarium Eu europium Gd gadolinium Tb terbium Dy dysprosium
Ho holmium Er erbium Tm thulium Yb ytterbium Lu lutetium Hf hafnium Ta tantalum W tungsten
Re rhenium Os osmium Ir iridium Pt platinum Au gold Hg mercury Tl thallium Pb lead Bi bismuth
Po polonium At astatine Rn radon Fr francium Ra radium Ac actinium Th thorium Pa protactinium
U uranium Np neptunium Pu plutonium Am americium Cm curium
""".split()  # noqa: SIM905

ELEMENTS = frozenset(_TABLE[::2])
#: Lower-case English name to symbol.
ELEMENT_NAMES = dict(zip(_TABLE[1::2], _TABLE[::2], strict=True)) | {
    "aluminium": "Al",
    "caesium": "Cs",
    "sulphur": "S",
    "phosphorous": "P",
}
NON_METALS = frozenset(["H", "C", "N", "O", "F", "P", "S", "Cl", "Se", "Br", "I"])
#: Symbols that stand for an element named elsewhere, as in "R2O (R = Li, Na)".
PLACEHOLDERS = frozenset(["A", "Ln", "M", "Me", "R", "RE", "TM", "X"])


def alternatives(symbols: frozenset[str]) -> str:
    """A regular expression for any of the symbols, grouped by first letter to be quick."""
    branches = []
    for first in sorted({symbol[0] for symbol in symbols}):
        seconds = "".join(sorted(s[1] for s in symbols if s[0] == first and len(s) == 2))
        branches.append(first + (f"[{seconds}]{'?' * (first in symbols)}" if seconds else ""))
    return f"(?:{'|'.join(branches)})"
