from django.urls import path

from frontend.views import account, consent, disk, invitations, join, researcher, roster_import, student_data

urlpatterns = [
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
