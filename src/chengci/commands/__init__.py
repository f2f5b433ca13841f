"""One function for each command. The command line and Python users call the same ones."""
