"""What is done to text between reading it and learning from it."""
