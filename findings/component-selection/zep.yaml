---
schema-version: 1.0.0
title: Show which components a deploy would select
status: provisional
