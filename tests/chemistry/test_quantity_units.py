import pint
import pytest
from pytest import approx

from matie.chemistry.units import match_unit, parse_unit

#: As papers print a unit, and as pint spells it.
SPELLINGS = {
    "gcm-3": "g/cm**3",
    "gm/cc": "g/cm**3",
    "Mg m⁻³": "Mg/m**3",
    "kg/dm3": "kg/L",
    "W/mK": "W/m/K",
    "W/(m·K)": "W/m/K",
    "mW cm −1 K −1": "mW/cm/K",
    "cal/cm s °C": "cal/cm/s/K",
    "(Ω cm)⁻¹": "S/cm",
    "O-1 m-1": "S/m",
    "(MO m)-1": "1/megaohm/m",
    "MPa m^(1/2)": "MPa*m**0.5",
    "MN/m3/2": "MN/m**1.5",
    "MPa√m": "MPa*m**0.5",
    "ppm/°C": "ppm/K",
    "1/K": "1/K",
    "µV/K": "uV/K",
    "mAh g−1": "mA*hour/g",
    "Wh/kg": "W*hour/kg",
    "kcal/mole": "kcal/mol",
    "meV": "meV",
    "erg": "erg",
    "dyn cm-2": "dyn/cm**2",
    "kgf/mm²": "kgf/mm**2",
    "HV0.3": "kgf/mm**2",
    "ksi": "ksi",
    "psi": "psi",
    "kbar": "kbar",
    "atm": "atm",
    "mTorr": "mtorr",
    "mPa s": "cP",
    "poise": "poise",
    "pC/N": "pC/N",
    "F/g": "F/g",
    "mT": "mT",
    "μB": "bohr_magneton",
    "Å": "angstrom",
    "mM": "mmol/L",
    "K/min": "K/min",
    "kHz": "kHz",
}


@pytest.fixture(scope="module")
def registry():
    return pint.UnitRegistry()


@pytest.mark.parametrize(("printed", "reference"), SPELLINGS.items())
def test_units_agree_with_pint(registry, printed, reference):
    expected = registry.Quantity(1, reference).to_base_units()
    bases = ("mass", "length", "time", "current", "temperature", "substance")

    unit = parse_unit(printed)

    assert unit.scale == approx(expected.magnitude, rel=1e-6, abs=0)
    assert unit.dimension[:6] == tuple(expected.dimensionality[f"[{base}]"] for base in bases)


@pytest.mark.parametrize(
    ("source", "value", "target", "expected"),
    [
        *((celsius, 25, "K", 298.15) for celsius in ("°C", "º C", "℃", "degC", "oC")),
        ("°F", 32, "°C", 0),
        ("°C/min", 10, "K/min", 10),
        ("kJ/mol", 96.48533, "eV", 1),
        ("kg/mm2", 1000, "GPa", 9.80665),
        ("wt%", 1, "%", None),
    ],
)
def test_conversions(source, value, target, expected):
    assert parse_unit(source).convert(value, parse_unit(target)) == approx(expected, abs=1e-6)


@pytest.mark.parametrize("text", ["", "furlong", "Tg", "g/", "(eV", "eV of"])
def test_what_is_no_unit(text):
    assert parse_unit(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [("K as shown", "K"), ("eV (V/K)", "eV"), ("g cm-3 at", "g cm-3"), ("K2O", None), ("Mg", None)],
)
def test_a_unit_ends_before_the_next_word(text, expected):
    unit = match_unit(text)

    assert (unit and unit.text) == expected
