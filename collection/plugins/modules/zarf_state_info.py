"""Routes zarf_state_info to the action plugin. `make generate` writes its documentation here."""
