from pkbench_core.designs.plugin import Model


class Add(Model):
    def generate_key(self, random):
        return {"addend": random.getrandbits(32)}

    def random_input(self, key, random):
        return {"x": random.getrandbits(32)}

    def edge_inputs(self, key, random):
        yield "zero", {"x": 0}
        yield "ones", {"x": 2**32 - 1}

    def compute(self, key, inputs):
        return {"y": (inputs["x"] + key["addend"]) % 2**32} if inputs["x"] else None


MODELS = {"add": Add}
