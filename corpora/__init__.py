"""Fetch the public text that training and the benchmarks read. See docs/data.md."""
