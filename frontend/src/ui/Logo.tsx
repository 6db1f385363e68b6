import { Tooltip } from "@mantine/core";
import { Link } from "react-router";
import { t } from "@/i18n";

export function Logo({ size = 26 }: { size?: number }) {
  return <img src={`${import.meta.env.BASE_URL}icon.svg`} width={size} height={size} alt="" />;
}

/** For pages that have no navigation. */
export function HomeLink() {
  const label = t("All workflows", "모든 워크플로");
  return (
    <Tooltip label={label}>
      <Link to="/" aria-label={label} style={{ display: "flex", padding: 1 }}>
        <Logo />
      </Link>
    </Tooltip>
  );
}
