from kiln.units.heat import celsius


class Pot:
    def glaze(self):
        return celsius(1800)


class Teapot(Pot):
    def glaze(self):
        return 0
