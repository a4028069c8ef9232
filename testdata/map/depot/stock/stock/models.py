from django.db import models


class Crate(models.Model):
    weight = models.IntegerField()

    class Meta:
        db_table = "crates"


class Shelf(models.Model):
    height = models.IntegerField()

    class Meta:
        db_table = "shelves"
