---
schema-version: 1.0.0
title: Bound the wait that follows a data injection
status: provisional
