---
schema-version: 1.0.0
title: Keep the passwords that update-creds was not given
status: provisional
