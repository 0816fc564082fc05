---
schema-version: 1.0.0
title: Keep the record when removing a host component
status: provisional
