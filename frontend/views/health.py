from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse

from students.models import User


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    """200 if the site can read its database."""
    User.objects.exists()
    return HttpResponse("ok", content_type="text/plain")
