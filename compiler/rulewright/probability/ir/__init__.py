"""The forms that a question takes on its way: routines, demands, plans and spreads."""
