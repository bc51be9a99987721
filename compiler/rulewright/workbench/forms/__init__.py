"""Forms that are derived from a kind, and that edit the text of its entries."""
