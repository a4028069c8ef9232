from kiln.pots.pot import Pot
from kiln.units.heat import celsius


def fire(pot: Pot):
    pot.glaze()
    return celsius(2200)


def cool_down():
    return celsius(70)
