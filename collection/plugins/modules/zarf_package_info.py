"""Routes zarf_package_info to the action plugin. `make generate` writes its documentation here."""
