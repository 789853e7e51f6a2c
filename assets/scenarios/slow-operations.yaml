# yaml-language-server: $schema=../scenario.schema.json
description: Every operation stays pending for three polls, or for 30 seconds if that is sooner.
faults:
  - effect: { type: stall, polls: 3, seconds: 30s }
