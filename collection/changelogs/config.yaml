---
# The settings of antsibull-changelog. The project's release tool reads the title and the sections.
title: airgap.zarf
changes_file: changelog.yaml
changes_format: combined
notesdir: fragments
keep_fragments: false
output_formats:
  - md
prelude_section_name: release_summary
prelude_section_title: Release Summary
trivial_section_name: trivial
sections:
  - [major_changes, Major Changes]
  - [breaking_changes, Breaking Changes / Porting Guide]
  - [minor_changes, Minor Changes]
  - [deprecated_features, Deprecated Features]
  - [removed_features, Removed Features (previously deprecated)]
  - [security_fixes, Security Fixes]
  - [bugfixes, Bugfixes]
  - [known_issues, Known Issues]
