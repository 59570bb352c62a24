"""Trainers, data loading and callbacks, and the experiment that ties them to a config."""
