"""The public functions, one to a module. Each imports its stages when it is called, so that `--help` is instant."""
