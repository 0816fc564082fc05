"""Routes zarf_update_creds to the action plugin. `make generate` writes its documentation here."""
