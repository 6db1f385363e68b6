from apps.common.db import db
from apps.tables import naming
from apps.tables.models import NamedFile
from apps.workflows.sdk import Context, Effect, File, NodeOutputs, NodeParams, node, param


class Params(NodeParams):
    name: str = param(("Named file", "이름 붙인 파일"), widget="named_file", min_length=1)


class Outputs(NodeOutputs):
    file: File


@node(
    "file.named",
    title=("Named file", "이름 붙인 파일"),
    ko="데이터 페이지에 올려 둔 파일의 최신본을 가져옵니다. 워크플로를 고치지 않고 파일을 바꿀 수 있습니다.",
    category="tables",
    icon="file-star",
    keywords=("replace", "weekly", "upload", "latest", "교체", "최신", "업로드"),
    summary=("name",),
    effect=Effect.READ,
    volatile=True,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Get the latest upload of a file on the Data page, where it can be replaced without editing the workflow."""
    if not (found := await db(naming.open_in_run, ctx.user_id, ctx.run_id, "use", NamedFile, params.name)):
        raise naming.missing(params.name, "named file", "파일")
    return Outputs(file=await ctx.files.describe(found.blob_id))
