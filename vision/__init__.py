"""Everything that watches: frames in, readings and reports out. docs/python.md shows how to use it.

Nothing here imports Django. The names below load on first use, because `camit --help` imports this module.
"""

from importlib import import_module

__version__ = "0.2.0"

_PUBLIC = {
    "api": ["Stream", "Trainer", "analyse", "read", "train"],
    "conducting.api": ["Plan", "Section"],
    "errors": ["CamitError", "InputError", "OptionError"],
    "frame": ["Camera", "ColourFrame", "DepthFrame", "TableFrame"],
    "io.depth.folder": ["write_folder"],
    "io.outputs": ["read_spans", "write_report"],
    "movement.api": ["Region"],
    "results": ["Reading", "Report", "Span"],
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'vision' has no attribute {name!r}")
    return getattr(import_module(f"vision.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
