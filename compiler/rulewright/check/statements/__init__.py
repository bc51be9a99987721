"""Checks the blocks of rules, handlers and examples."""
