from django.urls import path

from frontend.views.teaching import categories, category, labels, questions, teach

_STUDENT, _TAKE = "students/<uuid:student_id>/", "takes/<uuid:take_id>/"

urlpatterns = [
    path("postures/", categories.categories, name="categories"),
    path("postures/add/", category.category, name="add-category"),
    path("postures/<slug:label>/", category.category, name="category"),
    path("postures/<slug:label>/move", category.move, name="move-category"),
    path(f"{_STUDENT}postures.css", categories.colours, name="posture-colours"),
    path(f"{_STUDENT}postures/", categories.categories, name="student-categories"),
    path(f"{_STUDENT}postures/add/", category.category, name="add-student-category"),
    path(f"{_STUDENT}postures/<slug:label>/", category.category, name="student-category"),
    path(f"{_STUDENT}postures/<slug:label>/move", category.move, name="move-student-category"),
    path(f"{_STUDENT}postures/<slug:label>/follow", categories.follow_studio, name="follow-studio"),
    path(f"{_STUDENT}teach/", teach.teach, name="teach"),
    path(f"{_STUDENT}teach/progress", teach.progress, name="teach-progress"),
    path(f"{_STUDENT}teach/learn", teach.learn, name="learn"),
    path(f"{_STUDENT}teach/use", teach.use, name="use-version"),
    path(f"{_STUDENT}rescore", teach.rescore, name="rescore"),
    path(f"{_STUDENT}questions/", questions.questions, name="questions"),
    path(f"{_STUDENT}questions/batch", questions.batch, name="question-batch"),
    path(f"{_STUDENT}questions/<int:question_id>", questions.answer, name="answer"),
    path(f"{_TAKE}labels", labels.add, name="add-label"),
    path(f"{_TAKE}labels/guided", labels.add_guided, name="add-guided-label"),
    path(f"{_TAKE}labels/<int:label_id>/remove", labels.remove, name="remove-label"),
    path(f"{_TAKE}labels/forget", teach.forget, name="forget-labels"),
]
