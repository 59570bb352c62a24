"""The decoder: from what the networks say of a table, and the paper, to compositions."""
