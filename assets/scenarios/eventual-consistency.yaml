# yaml-language-server: $schema=../scenario.schema.json
description: Every read of a resource is five seconds behind.
faults:
  - effect: { type: stale-read, seconds: 5s }
