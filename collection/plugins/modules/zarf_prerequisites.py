"""Routes zarf_prerequisites to the action plugin. `make generate` writes its documentation here."""
