from django.urls import path, re_path

from xgen_web import views
from xgen_web.api import api

urlpatterns = [
    path("api/v1/", api.urls),
    path("healthz", views.alive),
    path("readyz", views.ready),
    re_path(r"^(?!(?:api|admin|static|ws)(?:/|$))", views.page),
]
