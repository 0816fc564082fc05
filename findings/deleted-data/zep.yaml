---
schema-version: 1.0.0
title: Keep volume claims and CRDs unless asked to delete them
status: provisional
