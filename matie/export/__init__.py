"""Writes results as files."""
