"""Importing this makes a process ready to be a child, so that no run waits for a library to load."""

import gc
from importlib import import_module

import django
from numba.core.registry import cpu_target

from camit_site.celery import app

django.setup()
app.loader.import_default_modules()
import_module("imblearn")
# What numba does before it loads its first kernel.
cpu_target.target_context.refresh()
# A collection writes to every object that it looks at, which would end the sharing of their memory.
gc.freeze()
