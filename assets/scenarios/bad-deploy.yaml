# yaml-language-server: $schema=../scenario.schema.json
description: Every deploy to Cloud Run, a group or SAE is accepted and then does not come up.
faults:
  - match: { action: run.* }
    effect: { type: fail, reason: container-failed-to-start }
  - match: { action: compute.instanceGroupManagers.* }
    effect: { type: fail, reason: image-not-found }
  - match: { action: sae.CreateApplication }
    effect: { type: fail, reason: container-failed-to-start }
  - match: { action: sae.DeployApplication }
    effect: { type: fail, reason: container-failed-to-start }
