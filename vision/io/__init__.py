"""Files and packets: how frames come in and how results go out."""
