---
schema-version: 1.0.0
title: Let a program say which zarf its actions run
status: provisional
