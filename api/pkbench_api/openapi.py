"""Prints the OpenAPI document, from which the front end's client is generated."""

import json

from pkbench_api.app import create_app

if __name__ == "__main__":
    print(json.dumps(create_app().openapi(), indent=1))
