"""What went wrong in a declaration that does not parse, and where parsing goes on."""
