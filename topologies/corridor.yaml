# A node whose plant is a shell script. In two terminals, in either order:
#
#   dacnode up corridor.yaml       or, to examine the script: dacnode check-plant corridor.yaml
#   bash corridor.sh

steps: 300
mqtt: {port: 18830}

nodes:
  walker:
    env: {kind: mqtt, states: 5, actions: 2}
