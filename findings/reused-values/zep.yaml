---
schema-version: 1.0.0
title: Reset a release's values on upgrade
status: provisional
