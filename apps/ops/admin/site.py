from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.urls import path
from django.utils import timezone

from apps.ops.admin.dashboard import dashboard
from apps.ops.admin.viewer import zone_of


class Site(admin.AdminSite):
    """Django's admin, for users whose role is admin. Signing in and passwords belong to the app's own pages."""

    site_title = site_header = "XGEN"

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active and getattr(request.user, "is_admin", False)

    def get_urls(self) -> list[Any]:
        return [path("ops/", dashboard, name="ops"), *super().get_urls()]

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        def in_viewers_zone(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            with timezone.override(zone_of(request)):
                response = view(request, *args, **kwargs)
                return response.render() if isinstance(response, TemplateResponse) else response

        return super().admin_view(in_viewers_zone, cacheable)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if self.has_permission(request):
            return redirect("admin:ops")
        if request.user.is_authenticated:
            return render(request, "ops/forbidden.html", status=403)
        return redirect_to_login(request.GET.get("next", "/admin/ops/"))

    def index(self, request: HttpRequest, *_: Any, **__: Any) -> Any:
        return redirect("admin:ops")

    app_index = password_change = password_change_done = index
