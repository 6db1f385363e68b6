from django.urls import path, re_path

from apps.ops.admin import site
from apps.ops.metrics import metrics
from xgen_web import views
from xgen_web.api import api

urlpatterns = [
    path("api/v1/", api.urls),
    path("healthz", views.alive),
    path("readyz", views.ready),
    path("metrics", metrics),
    path("admin/", site.urls),
    re_path(r"^(?!(?:api|admin|static|ws)(?:/|$))", views.page),
]
