# yaml-language-server: $schema=../scenario.schema.json
description: Every deploy of a Cloud Run service is accepted, and its container then fails to start.
faults:
  - match: { action: run.services.* }
    effect: { type: fail, reason: container-failed-to-start }
