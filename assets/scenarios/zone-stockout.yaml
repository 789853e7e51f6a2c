# yaml-language-server: $schema=../scenario.schema.json
description: us-central1-a, the default zone, has no room for a VM.
timeline:
  - at: 0s
    capacity: { zone: us-central1-a, instances: 0 }
