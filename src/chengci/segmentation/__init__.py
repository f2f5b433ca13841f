"""Cut text into the words of a lexicon."""
