"""A folder for each part of the product, with its URLs and one module a page.

The templates and the scripts have the same folders.
"""
