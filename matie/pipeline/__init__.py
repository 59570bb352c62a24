"""Runs extractors over papers."""
