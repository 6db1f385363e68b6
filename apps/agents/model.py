"""A model as nodes use it: within the run's budget, with every call recorded."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, Self

from apps.accounts import access
from apps.agents.digests import digest
from apps.agents.fields import AnswerField, read_answer, schema_of
from apps.agents.params import MODEL_KINDS, ModelParams
from apps.common import exact_json
from apps.common.recent import recent
from apps.connections.models import Connection
from apps.connections.opening import Opened, open_connection
from apps.connections.providers.client import OnText, complete
from apps.connections.providers.settings import ModelSettings
from apps.connections.providers.wire import Message, Reply, Request, Tool
from apps.workflows.models import Run
from apps.workflows.sdk import Context, TransientError, UserError

BYTES_PER_TOKEN = 4  # near enough for English and Korean, where a server reports no usage


@dataclass(frozen=True)
class Model:
    connection: Opened[ModelSettings]
    name: str
    params: ModelParams

    @classmethod
    async def open(cls, params: ModelParams, ctx: Context) -> Self:
        connection_name = params.connection or await unnamed_connection(ctx)
        connection = await open_connection(ctx, connection_name, ModelSettings)
        if name := params.model.strip() or connection.settings.default_model:
            return cls(connection, name, params)
        raise UserError(
            f"Choose a model, or give the connection “{connection.name}” a default one.",
            ko=f"모델을 고르거나 “{connection.name}” 연결에 기본 모델을 지정하세요.",
            code="model.setup",
            field="model",
        )

    def digest(self, *asked: Any) -> str:
        """The same for the same question to the same model."""
        model = [self.connection.id, self.name, self.params.temperature, self.params.max_tokens]
        return digest(model, asked)

    def cost(self, input_tokens: int, output_tokens: int) -> Decimal | None:
        price = self.connection.settings.price(self.name)
        return price.cost(input_tokens, output_tokens) if price else None

    async def ask(
        self,
        ctx: Context,
        system: str,
        messages: Sequence[Message],
        *,
        fields: Sequence[AnswerField] = (),
        tools: Sequence[Tool] = (),
        keep_truncated: bool = False,
        on_text: OnText = None,
    ) -> Reply:
        """One call. Prose is streamed as it comes; an answer in fields is not."""
        schema = schema_of(fields) if fields else None
        if schema:  # local servers enforce the schema without showing it to the model
            system = f"{system}\n\nAnswer with one JSON object of this schema:\n{exact_json.dumps(schema)}".strip()
        request = Request(
            model=self.name,
            system=system,
            messages=messages,
            tools=tools,
            schema=schema,
            temperature=self.params.temperature,
            max_tokens=self.params.max_tokens,
        )
        ctx.check_budget(priced=self.connection.settings.price(self.name) is not None)
        reply = Reply()
        try:
            await complete(self.connection, request, reply, None if schema else on_text or ctx.delta)
        finally:
            if reply.began:  # a call that breaks off is paid for too
                self._record(ctx, request, reply)
        if reply.ending == "refused":
            raise refusal(reply)
        empty = not (reply.calls or reply.text.strip())
        if reply.ending == "truncated" and (empty or not keep_truncated):
            raise truncation(reply)
        if empty:
            raise TransientError(
                "The model gave an empty answer.", ko="모델이 빈 답변을 보냈습니다.", code="model.bad_answer"
            )
        return reply

    async def fill(
        self, ctx: Context, system: str, messages: Sequence[Message], fields: Sequence[AnswerField]
    ) -> dict[str, Any]:
        return read_answer((await self.ask(ctx, system, messages, fields=fields)).text, fields)

    def _record(self, ctx: Context, request: Request, reply: Reply) -> None:
        reply.input_tokens = reply.input_tokens or _guess(request.system, *(m["text"] for m in request.messages))
        reply.output_tokens = reply.output_tokens or _guess(reply.text, *(c["arguments"] for c in reply.calls.values()))
        cost = self.cost(reply.input_tokens, reply.output_tokens)
        ctx.spend(reply.input_tokens, reply.output_tokens, cost or Decimal(0))


def _guess(*texts: str) -> int:
    return -(-sum(len(text.encode()) for text in texts) // BYTES_PER_TOKEN)


async def unnamed_connection(ctx: Context) -> str:
    try:
        return await recent(only_connection, ctx.user_id)
    except UserError:
        return await recent(_only_when_published, ctx.user_id, ctx.run_id)


def _only_when_published(user_id: int, run_id: str) -> str:
    """So that a connection that anybody adds later does not stop a published workflow."""
    published = Run.objects.filter(pk=run_id, version__number__isnull=False)
    return only_connection(user_id, published.values_list("version__created_at", flat=True).first())


def only_connection(user_id: int, as_of: datetime | None = None) -> str:
    usable = access.permitted(access.user_by_id(user_id), "use", Connection).filter(kind__in=MODEL_KINDS)
    match list(usable.order_by("created_at").values_list("name", "created_at")[:2]):
        case [(name, _)]:
            return name
        case [(name, first), (_, second)] if as_of and first <= as_of < second:
            return name
        case []:
            raise UserError(
                "There is no model to call yet. On the Connections page, add OpenAI, Anthropic, Gemini, "
                "or your own server such as Ollama or vLLM.",
                ko="호출할 모델이 아직 없습니다. 연결 페이지에서 "
                "OpenAI, Anthropic, Gemini 또는 Ollama, vLLM 같은 자체 서버를 추가하세요.",
                code="model.no_connection",
                field="connection",
            )
    raise UserError(
        "You have several model connections. Choose one for this node.",
        ko="모델 연결이 여러 개입니다. 이 노드에서 쓸 연결을 고르세요.",
        code="model.setup",
        field="connection",
    )


def refusal(reply: Reply) -> UserError:
    return UserError(
        f"The model declined to answer: {reply.reason[:300]}",
        ko=f"모델이 답변을 거부했습니다: {reply.reason[:300]}",
        code="model.refused",
    )


def truncation(reply: Reply) -> UserError:
    return UserError(
        f"The answer was cut short after {reply.output_tokens} tokens. Raise “Longest answer”, or ask for less.",
        ko=f"답변이 {reply.output_tokens}토큰에서 잘렸습니다. “답변 최대 토큰 수”를 늘리거나 요청을 줄이세요.",
        code="model.truncated",
        field="max_tokens",
    )
