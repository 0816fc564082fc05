"""Routes zarf_package_mirror_resources to the action plugin. `make generate` writes its documentation here."""
