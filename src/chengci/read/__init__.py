"""The one reading layer: files, folders, archives, tables and frames become chunks of text."""
