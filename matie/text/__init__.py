"""Plain-text helpers that every task shares."""
