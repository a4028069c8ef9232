from flask import Flask

app = Flask(__name__)


class Shelf:
    def take(self):
        """Takes one item."""
        return count() - 1


def count():
    return 3


@app.post("/items")
def take_item():
    return Shelf().take()
