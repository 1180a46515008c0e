"""Choosing the next batch of questions."""

from sessions.posture.models import Question
from sessions.runs.claim import Claim
from sessions.teaching import versions
from sessions.teaching.looks import RECENT_TAKES, analysed_takes, has_looks, looks_of
from vision.posture.teach.questions import choose_questions

BATCH = 5


def choose(claim: Claim) -> list[Question]:
    """Unsaved, and about the recent takes from the kind of camera that the student last used."""
    student = claim.student
    recent = list(analysed_takes(student).filter(guided=False).exclude(replay_name="")[:RECENT_TAKES])
    if not recent:
        return []
    camera = recent[0].camera
    # The teacher is waiting, so takes that are not ready are left for a later batch.
    ready = [take for take in recent if take.camera == camera and has_looks(take)] or recent[:1]
    offered = [(take, looks) for take in ready if (looks := looks_of(take, claim))]
    pool = [
        (looks, [each.span() for each in (*take.labels.all(), *take.questions.all())])
        for take, looks in offered
    ]
    # The newest version, in use or not: its doubts are those that the answers so far have left.
    doubter = versions.classifier_of(student.posture_models.filter(camera=camera).first(), camera)
    chosen = [(offered[each.take][0], each.span) for each in choose_questions(pool, doubter, BATCH)]
    return [
        Question(take=take, side=span.track, start_s=span.start_s, end_s=span.end_s) for take, span in chosen
    ]
