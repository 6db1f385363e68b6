import { Badge, Button, Checkbox, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { t } from "@/i18n";
import { inputOf, SERVERS, type Server } from "./servers";

/** A server's tools. An admin ticks those that workflows may call. */
export function ToolChoice({ server }: { server: Server }) {
  const allowed = server.tools.map(({ name }) => name);
  const offered = server.settings?.offered_tools ?? server.tools;
  const usable = offered.filter(({ problem }) => !problem);
  const [chosen, setChosen] = useState(allowed);
  const cache = useQueryClient();
  const save = useMutation({
    mutationFn: () => api.put(`${SERVERS}/${server.id}`, { ...inputOf(server), allowed_tools: chosen }),
    onSuccess: () => cache.invalidateQueries({ queryKey: [SERVERS] }),
  });
  const shortcuts = [
    { label: t("All", "전체"), tools: usable },
    { label: t("Read-only ones", "읽기 전용만"), tools: usable.filter(({ read_only }) => read_only) },
    { label: t("None", "선택 해제"), tools: [] },
  ];

  return (
    <Stack gap="sm">
      <Checkbox.Group aria-label={t("Allowed tools", "허용된 도구")} value={chosen} onChange={setChosen}>
        <SimpleGrid cols={{ base: 1, md: 2 }} verticalSpacing="xs">
          {offered.map(({ name, description, read_only, problem }) => (
            <Checkbox
              key={name}
              value={name}
              disabled={!server.settings || Boolean(problem)}
              label={
                <>
                  {name}{" "}
                  {read_only && (
                    <Badge component="span" size="xs">
                      {t("read-only", "읽기 전용")}
                    </Badge>
                  )}
                </>
              }
              description={
                <Text span inherit lineClamp={2} title={description}>
                  {problem ? t(problem, "서버가 이 도구를 MCP 형식에 맞지 않게 설명합니다.") : description}
                </Text>
              }
            />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      {server.settings && (
        <Group gap="xs">
          <Button
            disabled={chosen.toSorted().join() === allowed.toSorted().join()}
            loading={save.isPending}
            onClick={() => save.mutate()}
          >
            {t("Allow these tools", "선택한 도구 허용")}
          </Button>
          {shortcuts.map(({ label, tools }) => (
            <Button key={label} variant="subtle" onClick={() => setChosen(tools.map(({ name }) => name))}>
              {label}
            </Button>
          ))}
        </Group>
      )}
    </Stack>
  );
}
