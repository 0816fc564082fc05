---
schema-version: 1.0.0
title: Recover a release that was left pending-install
status: provisional
