"""The outcomes of a throw, told apart only by what is asked of it."""
