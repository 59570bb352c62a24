"""Synthesis procedures as action graphs (PcMSP, Yang et al. 2022)."""
