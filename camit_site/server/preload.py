"""Importing this makes a process ready to be a child, so that no run waits for a library to load."""

import gc

import django

gc.disable()
django.setup()

import imblearn  # noqa: E402, F401
from numba.core.registry import cpu_target  # noqa: E402

import sessions.worker.jobs  # noqa: E402, F401

# What numba does before it loads its first kernel.
cpu_target.target_context.refresh()
# A collection writes to every object that it looks at, which would end the sharing of their memory.
gc.freeze()
gc.enable()
