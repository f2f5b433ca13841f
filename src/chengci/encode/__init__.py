"""Text becomes arrays of integers, one for each unit."""
