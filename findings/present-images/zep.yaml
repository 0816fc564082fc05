---
schema-version: 1.0.0
title: Push only the images that the registry lacks
status: provisional
