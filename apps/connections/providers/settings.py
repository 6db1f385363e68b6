"""What every kind of model connection has."""

from decimal import Decimal
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, StringConstraints

from apps.common.forms import param
from apps.connections.egress import Endpoint
from apps.connections.kinds import Settings, WebAddress, secret
from apps.connections.opening import Opened
from apps.connections.providers.wire import Wire

Rate = Annotated[Decimal, Field(ge=0, le=10**9), PlainSerializer(lambda value: value, return_type=Any)]
Trimmed = Annotated[str, StringConstraints(strip_whitespace=True)]


class Price(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: Trimmed = param(
        ("Model", "모델"), "", help=("Empty for all other models.", "비우면 나머지 모든 모델에 적용합니다.")
    )
    input: Rate = param(("Input, per million tokens", "입력 100만 토큰당"))
    output: Rate = param(("Output, per million tokens", "출력 100만 토큰당"))

    def cost(self, input_tokens: int, output_tokens: int) -> Decimal:
        return (input_tokens * self.input + output_tokens * self.output) / 1_000_000


class ModelSettings(Settings):
    wire: ClassVar[Wire]

    base_url: WebAddress
    api_key: Trimmed = secret(("API key", "API 키"), "")
    default_model: Trimmed = param(
        ("Default model", "기본 모델"),
        "",
        widget="suggested",
        help=(
            "For nodes that name none. After Test, choose from the list.",
            "모델을 고르지 않은 노드가 씁니다. 테스트한 뒤 목록에서 고르세요.",
        ),
    )
    prices: list[Price] = param(
        ("Prices", "요금"),
        [],
        help=(
            "For costs and budgets in money. Use the same currency on all connections.",
            "비용 계산과 금액 예산에 씁니다. 모든 연결에 같은 통화를 쓰세요.",
        ),
    )

    def endpoint(self) -> Endpoint:
        return Endpoint.of_url(self.base_url)

    def url(self, path: str) -> str:
        base, _, query = self.base_url.partition("?")  # some gateways want their API's version there
        return base.rstrip("/") + path + (f"{'&' if '?' in path else '?'}{query}" if query else "")

    def price(self, model: str) -> Price | None:
        by_model = {price.model: price for price in self.prices}
        return by_model.get(model) or by_model.get("")

    async def credentials(self, connection: Opened[Self]) -> tuple[dict[str, str], dict[str, str]]:
        return self.wire.headers(self.api_key, self.base_url), {}

    async def suggestions(self, connection: Opened[Self]) -> dict[str, list[str]]:
        from apps.connections.providers.client import list_models

        return {"default_model": await list_models(connection)}

    async def test(self, connection: Opened[Self]) -> str | None:
        names = (await self.suggestions(connection))["default_model"]
        return ", ".join(names[:8]) + (f", … ({len(names)})" if len(names) > 8 else "")
