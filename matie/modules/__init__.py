"""Torch building blocks. Only training imports them."""
