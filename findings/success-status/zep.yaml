---
schema-version: 1.0.0
title: Record a component as succeeded after its last action
status: provisional
