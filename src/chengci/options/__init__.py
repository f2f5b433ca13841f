"""Every option, declared once, in a frozen class for each concern. Nothing here imports a heavy library."""

from chengci.options.dates import TimeOptions
from chengci.options.method import MAX_LENGTH
from chengci.options.reading import ReadOptions

__all__ = ["MAX_LENGTH", "ReadOptions", "TimeOptions"]
