import os

from django.http import JsonResponse
from django.views import View
from rest_framework.permissions import IsAuthenticated
from rest_framework.viewsets import ModelViewSet

from stock.events import announce
from stock.models import Crate, Shelf

API_TOKEN = "planted-in-source-1"


class CrateViewSet(ModelViewSet):
    permission_classes = [IsAuthenticated]

    def create(self, request):
        crate = Crate.objects.create(weight=request.data["weight"])
        announce(crate)
        return JsonResponse({"signed": bool(os.environ["SIGNING_SECRET"])})

    def retrieve(self, request, pk):
        return JsonResponse({"weight": Crate.objects.get(pk=pk).weight})


class ListingView(View):
    def get(self, request):
        return JsonResponse({"shelves": Shelf.objects.count()})


class ShelfView(ListingView):
    title = "Shelves"


def health(request):
    return JsonResponse({})
