---
schema-version: 1.0.0
title: End an action when its time is up
status: provisional
