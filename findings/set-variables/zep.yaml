---
schema-version: 1.0.0
title: Pass the values of set-variables unchanged
status: provisional
