"""Routes zarf_init to the action plugin. `make generate` writes its documentation here."""
