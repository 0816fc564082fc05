package generate

// guides names the page of the manual to read first, for each module that has one.
var guides = map[string]string{
	"zarf_audit_report":             "docs/guides/audit.md",
	"zarf_health_info":              "docs/guides/when-it-fails.md",
	"zarf_image_info":               "docs/guides/find.md",
	"zarf_init":                     "docs/guides/first-cluster.md",
	"zarf_package_deploy":           "docs/guides/change.md",
	"zarf_package_info":             "docs/guides/upgrade.md",
	"zarf_package_mirror_resources": "docs/reference/transfer.md",
	"zarf_package_publish":          "docs/reference/shipments.md",
	"zarf_package_pull":             "docs/reference/transfer.md",
	"zarf_package_remove":           "docs/reference/removing.md",
	"zarf_package_rollback":         "docs/guides/upgrade.md",
	"zarf_package_sbom":             "docs/reference/sboms.md",
	"zarf_prerequisites":            "docs/reference/prerequisites.md",
	"zarf_registry_prune":           "docs/guides/upgrade.md",
	"zarf_rollout_report":           "docs/guides/rollout.md",
	"zarf_rollout_site":             "docs/guides/rollout.md",
	"zarf_shipment":                 "docs/guides/across-the-gap.md",
	"zarf_stack":                    "docs/guides/stack.md",
	"zarf_stack_info":               "docs/reference/history.md",
	"zarf_stack_rollback":           "docs/reference/history.md",
	"zarf_stack_plan":               "docs/reference/prerequisites.md",
	"zarf_state_info":               "docs/guides/credentials.md",
	"zarf_store":                    "docs/guides/across-the-gap.md",
	"zarf_support_bundle":           "docs/reference/support-bundle.md",
	"zarf_update_creds":             "docs/guides/credentials.md",
}

// manualNote tells a reader of ansible-doc where the manual is.
func manualNote(name string) string {
	note := "The manual is C(docs/README.md) in the installed collection, " +
		"the folder C(airgap/zarf) under the path that " +
		"C(ansible-galaxy collection list airgap.zarf) prints."
	if guide, found := guides[name]; found {
		note += " For this module, start with C(" + guide + ")."
	}
	return note
}
