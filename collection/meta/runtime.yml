---
# Generated from the modules' Go schemas by `make generate`. Do not edit.
requires_ansible: ">=2.14.0"
action_groups:
  zarf:
    - zarf_audit_report
    - zarf_cluster_info
    - zarf_health_info
    - zarf_image_info
    - zarf_init
    - zarf_kubectl
    - zarf_package_deploy
    - zarf_package_documentation
    - zarf_package_info
    - zarf_package_inspect
    - zarf_package_mirror_resources
    - zarf_package_publish
    - zarf_package_pull
    - zarf_package_remove
    - zarf_package_rollback
    - zarf_package_sbom
    - zarf_prerequisites
    - zarf_registry_prune
    - zarf_rollout_report
    - zarf_rollout_site
    - zarf_shipment
    - zarf_stack
    - zarf_stack_info
    - zarf_stack_plan
    - zarf_stack_rollback
    - zarf_state_info
    - zarf_store
    - zarf_support_bundle
    - zarf_update_creds
plugin_routing:
  modules:
    zarf_audit_report:
      action_plugin: airgap.zarf.zarf
    zarf_cluster_info:
      action_plugin: airgap.zarf.zarf
    zarf_health_info:
      action_plugin: airgap.zarf.zarf
    zarf_image_info:
      action_plugin: airgap.zarf.zarf
    zarf_init:
      action_plugin: airgap.zarf.zarf
    zarf_kubectl:
      action_plugin: airgap.zarf.zarf
    zarf_package_deploy:
      action_plugin: airgap.zarf.zarf
    zarf_package_documentation:
      action_plugin: airgap.zarf.zarf
    zarf_package_info:
      action_plugin: airgap.zarf.zarf
    zarf_package_inspect:
      action_plugin: airgap.zarf.zarf
    zarf_package_mirror_resources:
      action_plugin: airgap.zarf.zarf
    zarf_package_publish:
      action_plugin: airgap.zarf.zarf
    zarf_package_pull:
      action_plugin: airgap.zarf.zarf
    zarf_package_remove:
      action_plugin: airgap.zarf.zarf
    zarf_package_rollback:
      action_plugin: airgap.zarf.zarf
    zarf_package_sbom:
      action_plugin: airgap.zarf.zarf
    zarf_prerequisites:
      action_plugin: airgap.zarf.zarf
    zarf_registry_prune:
      action_plugin: airgap.zarf.zarf
    zarf_rollout_report:
      action_plugin: airgap.zarf.zarf
    zarf_rollout_site:
      action_plugin: airgap.zarf.zarf
    zarf_shipment:
      action_plugin: airgap.zarf.zarf
    zarf_stack:
      action_plugin: airgap.zarf.zarf
    zarf_stack_info:
      action_plugin: airgap.zarf.zarf
    zarf_stack_plan:
      action_plugin: airgap.zarf.zarf
    zarf_stack_rollback:
      action_plugin: airgap.zarf.zarf
    zarf_state_info:
      action_plugin: airgap.zarf.zarf
    zarf_store:
      action_plugin: airgap.zarf.zarf
    zarf_support_bundle:
      action_plugin: airgap.zarf.zarf
    zarf_update_creds:
      action_plugin: airgap.zarf.zarf
