---
version: 2
updates:
  # One pull request for the whole workspace, whose modules must agree on every version.
  - package-ecosystem: gomod
    directories: [/e2e, /internal/*, /modules/*, /shared, /tools]
    schedule:
      interval: weekly
    groups:
      workspace:
        patterns: ["*"]
      workspace-security:
        applies-to: security-updates
        patterns: ["*"]

  - package-ecosystem: gomod
    directory: /e2e/k3d
    schedule:
      interval: weekly

  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: weekly
