import os

import bus
import requests

STOCK = os.environ["STOCK_URL"]


def lend(clerk):
    requests.post(STOCK + "/items")
    requests.post("http://mail/notices")
    bus.send("lent")
    clerk.take()


def recall():
    requests.put(STOCK + "/items")


def reorder():
    requests.post(STOCK + "/itemz")


def audit(): ...
