---
schema-version: 1.0.0
title: Ship only the blobs that a site lacks
status: provisional
