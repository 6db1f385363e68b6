import { Modal } from "@mantine/core";
import { useState } from "react";
import type { TableHandle } from "@/api/types";
import { t } from "@/i18n";
import { Grid } from "./Grid";
import { WHOLE } from "./view";

function Expandable({ table }: { table: TableHandle }) {
  const [view, setView] = useState(WHOLE);
  const [expanded, setExpanded] = useState(false);
  return (
    <>
      <Grid table={table} view={view} onView={setView} onExpand={() => setExpanded(true)} />
      <Modal fullScreen opened={expanded} onClose={() => setExpanded(false)} title={t("Table", "표")}>
        <Grid table={table} view={view} onView={setView} tall />
      </Modal>
    </>
  );
}

export default function TableView({ value }: { value: TableHandle }) {
  return <Expandable key={value.id} table={value} />;
}
