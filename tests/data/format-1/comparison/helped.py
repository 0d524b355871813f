"""A formulation that depends on another file, which its saved runs know nothing of."""

from small import Small


class Helped(Small):
    pass
