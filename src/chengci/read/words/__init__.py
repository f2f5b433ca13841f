"""Lists of words: the user's own, and the general dictionary."""
