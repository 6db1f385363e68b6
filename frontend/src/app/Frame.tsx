import { Menu, UnstyledButton } from "@mantine/core";
import { IconSelector } from "@tabler/icons-react";
import { Suspense } from "react";
import { Link, NavLink, Outlet } from "react-router";
import { useUser } from "@/api/session";
import { t, tx } from "@/i18n";
import { contributed, type NavItem } from "@/plugins";
import { Logo } from "@/ui/Logo";
import { Preferences } from "@/ui/Preferences";

function Item({ item }: { item: NavItem }) {
  return (
    <NavLink className="nav-item" to={item.to} end={item.to === "/"} reloadDocument={item.external}>
      <item.icon size={18} stroke={1.7} />
      <span className="nav-label">{tx(item.label)}</span>
      <Suspense>{item.badge && <item.badge />}</Suspense>
    </NavLink>
  );
}

export function Frame() {
  const user = useUser();
  const items = (place: NavItem["place"]) =>
    contributed("nav")
      .filter((item) => (item.place ?? "main") === place && (item.roles?.includes(user.role) ?? true))
      .sort((a, b) => a.order - b.order);

  return (
    <div className="frame">
      <nav className="nav" aria-label={t("Main", "주 메뉴")}>
        <Link to="/" className="nav-brand">
          <Logo />
          <span className="nav-label">XGEN</span>
        </Link>
        {items("main").map((item) => (
          <Item key={item.to} item={item} />
        ))}
        <div style={{ flex: 1 }} />
        {items("admin").map((item) => (
          <Item key={item.to} item={item} />
        ))}
        <Menu position="top-start" width={200}>
          <Menu.Target>
            <UnstyledButton className="nav-item">
              <span className="nav-avatar" aria-hidden>
                {user.username[0].toUpperCase()}
              </span>
              <span className="nav-label">{user.username}</span>
              <IconSelector size={14} />
            </UnstyledButton>
          </Menu.Target>
          <Menu.Dropdown>
            {items("account").map((item) => (
              <Menu.Item
                key={item.to}
                component={Link}
                to={item.to}
                reloadDocument={item.external}
                leftSection={<item.icon size={16} />}
              >
                {tx(item.label)}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
        <Preferences />
      </nav>
      <main className="frame-main">
        <Outlet />
      </main>
    </div>
  );
}
