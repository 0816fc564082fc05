---
schema-version: 1.0.0
title: Make a component's default explicit across schemas
status: provisional
