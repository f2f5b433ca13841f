"""Which columns of a table are read, and what their cells mean."""
