from django.urls import path

from stock.views import CrateViewSet, ShelfView, health

urlpatterns = [
    path("crates/", CrateViewSet.as_view({"get": "list", "post": "create"})),
    path("crates/<int:pk>/", CrateViewSet.as_view({"get": "retrieve"})),
    path("shelves/", ShelfView.as_view()),
    path("health/", health),
]
