"""Speed, memory and accuracy, each beside a peer or a baseline from the same run. See docs/benchmarks.md."""
