from kiln.firing.schedule import cool_down


def put_away():
    return cool_down()
