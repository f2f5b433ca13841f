"""Fit the default method's two networks. See docs/method.md."""
