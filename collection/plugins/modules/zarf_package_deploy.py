"""Routes zarf_package_deploy to the action plugin. `make generate` writes its documentation here."""
