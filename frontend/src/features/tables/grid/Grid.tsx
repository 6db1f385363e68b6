import { ActionIcon, Group, Menu, Pagination, Pill, Text, TextInput, Tooltip } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconDownload, IconMaximize, IconSearch } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, fileUrl } from "@/api/client";
import type { FileHandle, TableHandle } from "@/api/types";
import { t } from "@/i18n";
import { formatRows, groupDigits } from "@/i18n/format";
import { ErrorAlert } from "@/ui/states";
import { isNumberType } from "../columnTypes";
import { conditionText, ColumnHead } from "./ColumnHead";
import { PAGE_ROWS, tablePath, usePage } from "./usePage";
import { cellWriter, type View } from "./view";
import "../tables.css";

interface Props {
  table: TableHandle;
  view: View;
  onView(view: View): void;
  onExpand?(): void;
  tall?: boolean;
}

const COLUMNS_AT_ONCE = 120;

function Download({ table, view }: { table: TableHandle; view: View }) {
  const exporting = useMutation({
    mutationFn: (format: string) => api.post<FileHandle>(tablePath(table, "export"), { ...view, format }),
    onSuccess: (file) => Object.assign(document.createElement("a"), { href: fileUrl(file.id), download: "" }).click(),
  });
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="default" loading={exporting.isPending} aria-label={t("Download", "다운로드")}>
          <IconDownload size={15} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries({ xlsx: "Excel", csv: "CSV", parquet: "Parquet" }).map(([format, name]) => (
          <Menu.Item key={format} onClick={() => exporting.mutate(format)}>
            {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

/** A table of any size: the server pages, sorts and filters it. */
export function Grid({ table, view, onView, onExpand, tall }: Props) {
  const [place, setPlace] = useState({ view, page: 1 });
  const [columnPage, setColumnPage] = useState(1);
  const page = place.view === view ? place.page : 1;
  const shown = usePage(table, view, page);
  const search = useDebouncedCallback((text: string) => onView({ ...view, search: text.trim() }), 250);
  const total = shown.data?.total ?? 0;
  const columns = table.columns.slice((columnPage - 1) * COLUMNS_AT_ONCE, columnPage * COLUMNS_AT_ONCE);
  const writers = columns.map((column) =>
    cellWriter(column, table.rows.length ? table.rows : (shown.data?.rows ?? [])),
  );

  return (
    <div className="grid" data-tall={tall || undefined}>
      <Group gap={6} wrap="nowrap">
        <Text size="xs" c="dimmed" flex="1 0 auto" role="status">
          {total !== table.row_count && shown.data && `${groupDigits(total)} / `}
          {formatRows(table.row_count)} · {t(`${table.columns.length} columns`, `${table.columns.length}열`)}
        </Text>
        <TextInput
          size="xs"
          type="search"
          w={150}
          maxLength={200}
          defaultValue={view.search}
          onChange={(event) => search(event.currentTarget.value)}
          leftSection={<IconSearch size={13} />}
          aria-label={t("Search the rows", "행 검색")}
        />
        <Download table={table} view={view} />
        {onExpand && (
          <Tooltip label={t("Full screen", "전체 화면")}>
            <ActionIcon variant="default" onClick={onExpand} aria-label={t("Full screen", "전체 화면")}>
              <IconMaximize size={15} />
            </ActionIcon>
          </Tooltip>
        )}
      </Group>
      {view.where.length > 0 && (
        <Group gap={4}>
          {view.where.map((condition, index) => (
            <Pill
              key={index}
              withRemoveButton
              removeButtonProps={{
                "aria-label": t("Remove the filter", "필터 제거"),
                "aria-hidden": false,
                tabIndex: 0,
              }}
              onRemove={() => onView({ ...view, where: view.where.filter((other) => other !== condition) })}
            >
              {conditionText(condition)}
            </Pill>
          ))}
        </Group>
      )}
      <ErrorAlert error={shown.error} />
      <div className="grid-cells" tabIndex={0} role="group" aria-label={t("Rows", "행")} aria-busy={shown.isFetching}>
        <table>
          <thead>
            <tr>
              <th scope="col" className="grid-number">
                #
              </th>
              {columns.map((column) => (
                <ColumnHead key={column.name} table={table} column={column} view={view} onView={onView} />
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.data?.rows.map((row, index) => (
              <tr key={index}>
                <td className="grid-number">{groupDigits((page - 1) * PAGE_ROWS + index + 1)}</td>
                {columns.map((column, at) => {
                  const text = writers[at](row[column.name]);
                  return (
                    <td
                      key={column.name}
                      data-numeric={isNumberType(column.type) || undefined}
                      data-empty={row[column.name] === null || undefined}
                      title={text.length > 24 ? text.slice(0, 2000) : undefined}
                    >
                      {text.slice(0, 300)}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
        {shown.data && !total && (
          <Text size="xs" c="dimmed" p="sm">
            {t("No rows", "행이 없습니다")}
          </Text>
        )}
      </div>
      <Group justify="space-between">
        <Pagination
          size="xs"
          total={Math.ceil(total / PAGE_ROWS)}
          value={page}
          onChange={(chosen) => setPlace({ view, page: chosen })}
          getControlProps={(control) => ({
            "aria-label": control === "next" ? t("Next page", "다음 쪽") : t("Previous page", "이전 쪽"),
          })}
          hideWithOnePage
        />
        {table.columns.length > COLUMNS_AT_ONCE && (
          <Group gap={6}>
            <Text size="xs" c="dimmed">
              {t("More columns", "다른 열")}
            </Text>
            <Pagination
              size="xs"
              withControls={false}
              total={Math.ceil(table.columns.length / COLUMNS_AT_ONCE)}
              value={columnPage}
              onChange={setColumnPage}
            />
          </Group>
        )}
      </Group>
    </div>
  );
}
