"""The Celery application. A process that sends tasks imports this first."""

import os

from celery import Celery
from kombu.transport.sqlalchemy import Transport

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "camit_site.settings")

# This transport takes no option for it, and its default makes every job wait up to a second.
Transport.polling_interval = 0.2

app = Celery("camit", include=["sessions.worker.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Otherwise every thread but the one that imported this module would get a blank application.
app.set_default()
