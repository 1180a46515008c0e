from django.urls import path

from frontend.views.progress import assignments, exercises, history, student

urlpatterns = [
    path("students/<uuid:student_id>/", student.student, name="student"),
    path("students/<uuid:student_id>/seen", student.mark_seen, name="mark-seen"),
    path("students/<uuid:student_id>/history/", history.history, name="history"),
    path("students/<uuid:student_id>/report/", history.report, name="report"),
    path("students/<uuid:student_id>/assignments/", assignments.assignments, name="assignments"),
    path("assignments/<int:assignment_id>/end", assignments.end, name="end-assignment"),
    path("exercises/", exercises.exercises, name="exercises"),
    path("exercises/<int:exercise_id>/", exercises.edit, name="edit-exercise"),
    path("exercises/<int:exercise_id>/retire", exercises.retire, name="retire-exercise"),
]
