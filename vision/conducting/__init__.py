"""The conducting coach: metre, beat and tempo from the path of a palm."""
