"""Everything that watches: frames in, readings and reports out. Nothing here imports Django."""

__version__ = "0.1.0"
