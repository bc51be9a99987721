"""Answers a small question with no plan, by playing its compiled rules down every path."""
