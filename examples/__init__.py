"""Small rulesets to learn from, which the workbench offers."""
