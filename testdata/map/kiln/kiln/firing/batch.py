from kiln.firing.schedule import fire
from kiln.pots.pot import Pot


def fire_all(count):
    return [fire(Pot()) for _ in range(count)]


def touch_up(thing):
    return thing.glaze()
