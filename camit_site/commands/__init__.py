"""One module a subcommand of `camit`, each with `add_arguments(parser)` and `run(args) -> int`."""
