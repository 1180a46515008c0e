from django.contrib.auth.views import LogoutView
from django.urls import path

from frontend.views.people import (
    account,
    consent,
    disk,
    home,
    invitations,
    join,
    researcher,
    roster_import,
    sign_in,
    student_data,
    student_form,
    tour,
)

urlpatterns = [
    path("", home.home, name="home"),
    path("tour/progress", tour.progress, name="tour-progress"),
    path("sign-in/", sign_in.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<str:key>/", sign_in.first_teacher, name="first-teacher"),
    path("students/add/", student_form.add, name="add-student"),
    path("students/<uuid:student_id>/edit/", student_form.edit, name="edit-student"),
    path("account/", account.account, name="account"),
    path("disk/", disk.disk, name="disk"),
    path("invitations/", invitations.invitations, name="invitations"),
    path("invitations/<uuid:invitation_id>/cancel", invitations.cancel, name="cancel-invitation"),
    path("join/<str:token>/", join.join, name="join"),
    path("uploads/", researcher.uploads, name="uploads"),
    path("students/import/", roster_import.roster_import, name="import-students"),
    path("students/<uuid:student_id>/consent/", consent.consent, name="consent"),
    path("students/<uuid:student_id>/consent/withdraw", consent.withdraw, name="withdraw-consent"),
    path("students/<uuid:student_id>/invite", invitations.invite, name="invite"),
    path(
        "students/<uuid:student_id>/people/<int:user_id>/remove",
        invitations.remove_person,
        name="remove-person",
    ),
    path("students/<uuid:student_id>/export.zip", student_data.export, name="export-student"),
    path("students/<uuid:student_id>/delete/", student_data.delete, name="delete-student"),
]
