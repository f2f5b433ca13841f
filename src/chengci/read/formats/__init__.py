"""One module for each format, which gives prose or a table."""
