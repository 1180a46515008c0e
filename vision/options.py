"""A caller's keywords, handed to each of the catalog's steps that has a parameter of that name."""

import inspect
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from vision.analyser import Analyser, Trimmer
from vision.catalog import ANALYSES, Analysis
from vision.errors import CamitError, InputError, OptionError
from vision.movement.api import Box, Region


def analysis_named(kind: str) -> Analysis:
    if kind not in ANALYSES:
        raise OptionError(f"there is no analysis {kind!r}: choose from {', '.join(ANALYSES)}")
    return ANALYSES[kind]


def trimmer_and_analyser(kind: str, options: dict[str, Any]) -> tuple[Trimmer, Analyser]:
    analysis = analysis_named(kind)
    check_names(kind, options, analysis.trimmer, analysis.analyser)
    try:
        return call_with(analysis.trimmer, options), call_with(analysis.analyser, _spelt_out(options))
    except InputError as error:
        raise OptionError(f"{options.get('model') or 'the built-in model'}: {error}") from error
    except CamitError as error:
        raise OptionError(str(error)) from error


def _spelt_out(options: dict[str, Any]) -> dict[str, Any]:
    """From the short ways of giving an option to the one that the analyses take."""
    spelt = dict(options)
    for name, value in options.items():
        if name == "model" and value and isinstance(value, str | PathLike):
            spelt[name] = Path(value)
        elif name in ("good", "methods") and isinstance(value, str):
            spelt[name] = [value]
        elif name == "regions" and isinstance(value, Mapping):
            drawn_s = options.get("start_s", 0)
            spelt[name] = [Region(region, {drawn_s: Box(*box)}) for region, box in value.items()]
    return spelt


def options_of(step: Callable[..., Any]) -> list[str]:
    """A step's options: its parameters that have defaults."""
    return [name for name, it in inspect.signature(step).parameters.items() if it.default is not it.empty]


def check_names(kind: str, options: dict[str, Any], *steps: Callable[..., Any]) -> None:
    known = sorted({name for step in steps for name in options_of(step)})
    if unknown := options.keys() - known:
        raise OptionError(f"{kind} has no option {min(unknown)!r}: choose from {', '.join(known)}")


def call_with(step: Callable[..., Any], options: dict[str, Any], *arguments: Any) -> Any:
    return step(*arguments, **{name: options[name] for name in options_of(step) if name in options})
