---
schema-version: 1.0.0
title: Prune no image that is in use, and free the space
status: provisional
