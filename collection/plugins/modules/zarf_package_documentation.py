"""Routes zarf_package_documentation to the action plugin. `make generate` writes its documentation here."""
