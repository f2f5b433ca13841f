"""Hot words and group words: one statistic over a sparse matrix of word × slice counts."""
