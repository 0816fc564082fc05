---
schema-version: 1.0.0
title: Keep the parts of a split package
status: provisional
