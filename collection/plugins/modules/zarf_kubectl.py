"""Routes zarf_kubectl to the action plugin. `make generate` writes its documentation here."""
