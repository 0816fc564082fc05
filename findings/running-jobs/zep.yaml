---
schema-version: 1.0.0
title: Pass a Job's health check only when it has succeeded
status: provisional
