---
schema-version: 1.0.0
title: Uninstall what a new build has dropped
status: provisional
