import { Button } from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import { IconAlertTriangle, IconLock } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { createBrowserRouter, Navigate, Outlet, useLocation } from "react-router";
import { useSession, useUser } from "@/api/session";
import { t } from "@/i18n";
import { contributed, type Route } from "@/plugins";
import { DeadEnd, Empty, ErrorAlert, Loading } from "@/ui/states";
import { Frame } from "./Frame";

function SignedIn() {
  const { data: session, error } = useSession();
  const { pathname, search } = useLocation();
  if (!session) return error ? <ErrorAlert error={error} /> : <Loading />;
  if (session.user) return <Outlet />;
  const next = pathname === "/" ? "" : `?next=${encodeURIComponent(pathname + search)}`;
  return <Navigate replace to={session.needs_setup ? `/setup${search}` : `/login${next}`} />;
}

function ForRoles({ roles, children }: Required<Pick<Route, "roles">> & { children: ReactNode }) {
  const { role } = useUser();
  if (roles.includes(role)) return children;
  return (
    <DeadEnd icon={IconLock} title={t("Your role cannot open this page", "이 페이지를 열 권한이 없습니다")}>
      {t("Ask an admin if you need it.", "필요하면 관리자에게 요청하세요.")}
    </DeadEnd>
  );
}

function NotFound() {
  return <DeadEnd title={t("There is no such page", "없는 페이지입니다")} />;
}

function Crashed() {
  return (
    <Empty
      icon={IconAlertTriangle}
      title={t("This page could not be shown", "페이지를 표시하지 못했습니다")}
      action={<Button onClick={() => location.reload()}>{t("Reload", "새로 고침")}</Button>}
    >
      {t("Your work is kept. Reload to go on.", "작업은 보관되어 있습니다. 새로 고친 뒤 계속하세요.")}
    </Empty>
  );
}

function Root() {
  return (
    <ModalsProvider>
      <Outlet />
    </ModalsProvider>
  );
}

export function makeRouter() {
  const routes = (wanted: (route: Route) => unknown) =>
    contributed("routes")
      .filter(wanted)
      .map(({ path, roles, page }) => ({
        path,
        async lazy() {
          const { default: Page } = await page();
          return {
            element: roles ? (
              <ForRoles roles={roles}>
                <Page />
              </ForRoles>
            ) : (
              <Page />
            ),
          };
        },
      }));
  const framed = [...routes((route) => !route.public && !route.bare), { path: "*", element: <NotFound /> }];
  const signedIn = [...routes((route) => !route.public && route.bare), { element: <Frame />, children: framed }];
  return createBrowserRouter([
    {
      element: <Root />,
      hydrateFallbackElement: <Loading />,
      errorElement: <Crashed />,
      children: [...routes((route) => route.public), { element: <SignedIn />, children: signedIn }],
    },
  ]);
}
