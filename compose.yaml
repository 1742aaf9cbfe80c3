# `docker compose up` runs the ten-node highway. Then: dacnode report docker/highway
name: dacnode-highway
include:
  - docker/highway/compose.yaml
