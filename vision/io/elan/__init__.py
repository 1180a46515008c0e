"""ELAN annotation files.

This is ElementTree behind defusedxml. pympi, the usual library, fails on a tier that depends on a dependent
tier, and gives no time to an unaligned slot.
"""
