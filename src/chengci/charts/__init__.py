"""Charts, drawn with matplotlib (the "plot" extra)."""
