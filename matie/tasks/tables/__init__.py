"""Compositions and properties from tables: DiSCoMaT and a paper-level resolver."""
