"""The lexicon: how it is learned, filtered, saved and loaded."""
