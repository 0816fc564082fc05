---
schema-version: 1.0.0
title: Rewrite a Pod's images on every update
status: provisional
