# yaml-language-server: $schema=../scenario.schema.json
description: Above 20 calls a minute, each API answers with its own rate-limit error.
faults:
  - effect: { type: throttle, perMinute: 20 }
