import json
from pathlib import Path


def load_samples():
    return json.loads((Path(__file__).parent / "data" / "samples.json").read_text())


class FakePager:
    def __init__(self):
        self.pages = []

    def page(self, message):
        self.pages.append(message)
