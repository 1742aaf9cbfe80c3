"""`python -m dacnode.plant` prints the protocol's JSON Schema."""

import json

from dacnode.plant.protocol import schema

if __name__ == "__main__":
    print(json.dumps(schema(), indent=2))
