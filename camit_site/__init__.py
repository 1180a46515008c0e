"""The top floor: settings, routing, the `camit` command and the one-command server."""
