"""Fit the weights of `chengci terms`: `python -m training.terms --help`."""
