"""The workbench: `protocol` answers the page, and `hosting` serves, builds and exports it."""
