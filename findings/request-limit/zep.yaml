---
schema-version: 1.0.0
title: Lift the client's limit of five requests a second
status: provisional
