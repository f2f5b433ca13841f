"""The stages joined up: what the commands do, apart from their options."""
