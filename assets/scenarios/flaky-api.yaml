# yaml-language-server: $schema=../scenario.schema.json
description: About one call in five gets a 503 or a 500, or has its connection reset.
faults:
  - effect: { type: error, httpStatus: 503 }
    probability: 0.15
  - effect: { type: error, httpStatus: 500 }
    probability: 0.03
  - effect: { type: reset }
    probability: 0.03
