"""The sources of the workbench's page."""
