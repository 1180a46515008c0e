"""Files in and out. `formats.open_source` turns any recording into frames; each form has a folder here."""
