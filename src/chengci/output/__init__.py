"""Results leave as tables, or as the dictionaries of other tools."""
