"""Routes zarf_package_remove to the action plugin. `make generate` writes its documentation here."""
