---
schema-version: 1.0.0
title: Keep one command's defaults out of the others
status: provisional
