"""Routes zarf_cluster_info to the action plugin. `make generate` writes its documentation here."""
