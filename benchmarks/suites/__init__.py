"""Each module here is a suite, and its `run(corpora)` prints tables. One that sets `LONG = True` runs only by name."""
