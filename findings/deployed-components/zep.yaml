---
schema-version: 1.0.0
title: Keep the components of earlier deploys in the record
status: provisional
