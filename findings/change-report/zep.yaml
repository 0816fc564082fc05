---
schema-version: 1.0.0
title: Report what a deploy changes, and offer a dry run
status: provisional
