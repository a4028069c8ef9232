from kiln.units.heat import celsius


def test_water_freezes():
    assert celsius(32) == 0
