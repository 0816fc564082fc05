"""Routes zarf_stack_plan to the action plugin. `make generate` writes its documentation here."""
