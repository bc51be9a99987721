"""Answers a question with no plan, by running its compiled rules on unknown numbers."""
