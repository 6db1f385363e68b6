from collections.abc import Sequence

from django.db import transaction

from apps.accounts import access
from apps.accounts.authentication import Request
from apps.common.api import Router
from apps.common.db import db
from apps.common.errors import UserError
from apps.common.recent import recent
from apps.search import documents, evaluation
from apps.search.api.collections import permitted_collection
from apps.search.chunking import clean
from apps.search.models import Question
from apps.search.retrieval import search_in
from apps.search.schemas import Evaluation, Found, QuestionIn, Questions, SearchIn

router = Router()


def _check_use(user_id: int, collection_id: str) -> None:
    permitted_collection(access.user_by_id(user_id), "use", collection_id)


@router.post("/collections/{collection_id}/search", response=Found)
async def search_collection(request: Request, collection_id: str, body: SearchIn) -> Found:
    await recent(_check_use, request.auth.id, collection_id)
    return Found(passages=await search_in(collection_id, body.query, body))


@router.get("/collections/{collection_id}/questions", response=Questions)
def list_questions(request: Request, collection_id: str) -> Questions:
    rows = permitted_collection(request.auth, "edit", collection_id).questions.order_by("id")
    return Questions(questions=[QuestionIn(text=row.text, document=row.document, phrase=row.phrase) for row in rows])


@router.put("/collections/{collection_id}/questions", response=Questions)
def save_questions(request: Request, collection_id: str, body: Questions) -> Questions:
    collection = permitted_collection(request.auth, "edit", collection_id)
    with transaction.atomic():
        collection.questions.all().delete()
        Question.objects.bulk_create(Question(collection=collection, **given.model_dump()) for given in body.questions)
    return body


@router.post("/collections/{collection_id}/evaluate", response=Evaluation)
async def evaluate_collection(request: Request, collection_id: str) -> Evaluation:
    """Score hybrid, dense and keyword search on the saved questions."""
    if not (questions := (await db(list_questions, request, collection_id)).questions):
        raise UserError("Save some questions first.", ko="먼저 질문을 저장하세요.", field="questions")
    await db(_require_documents, collection_id, questions)
    return await evaluation.evaluate(collection_id, [evaluation.case_of(question) for question in questions])


def _require_documents(collection_id: str, questions: Sequence[QuestionIn]) -> None:
    """A mistyped name would count as a miss, and pass for a fault of the search."""
    named = documents.visible(collection_id).filter(name__in={clean(question.document) for question in questions})
    known = {"", *named.values_list("name", flat=True)}
    for number, question in enumerate(questions, 1):
        if clean(question.document) not in known:
            raise UserError(
                f"Question {number} names the document “{question.document}”, which is not here. Correct or clear it.",
                ko=f"질문 {number}의 정답 문서 “{question.document}”이(가) 컬렉션에 없습니다. 고치거나 지우세요.",
                field="questions",
            )
