"""Routes zarf_package_inspect to the action plugin. `make generate` writes its documentation here."""
