"""The seeded choices that the writers of random cases make."""

import random


class Chooser:
    def __init__(self, seed):
        self.luck = random.Random(seed)
        self.one = self.luck.choice

    def sometimes(self, text, chance=0.5):
        return text if self.luck.random() < chance else ""
