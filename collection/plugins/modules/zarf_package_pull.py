"""Routes zarf_package_pull to the action plugin. `make generate` writes its documentation here."""
