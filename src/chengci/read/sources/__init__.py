"""Paths, globs, archives and frames become named streams of bytes or text."""
