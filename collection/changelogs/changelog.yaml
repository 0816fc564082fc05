---
ancestor: null
releases:
  0.1.0:
    release_date: "2026-12-25"
    changes:
      release_summary: >-
        The first release initialises clusters, and deploys, removes, mirrors and inspects zarf packages. Every later build before
        1.0.0 kept this number, so ``version_added`` gives it for all that the last of those builds had.
