"""Formulas, composition expressions, quantities and the property catalogue."""
