"""Count, cohesion and both entropies of every candidate."""
