"""Screens papers down to the sentences that matter, after Keller (2022)."""
