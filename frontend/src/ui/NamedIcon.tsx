import { useQuery } from "@tanstack/react-query";
import bundled from "virtual:icons/ours";

function Paths({ paths, size }: { paths?: string; size: number }) {
  return (
    <svg className="named-icon" width={size} height={size} viewBox="0 0 24 24" aria-hidden>
      {paths?.split("|").map((path, index) => (
        <path key={index} d={path} />
      ))}
    </svg>
  );
}

function UnbundledIcon({ name, size }: { name: string; size: number }) {
  const { data: all } = useQuery({
    queryKey: ["icons"],
    queryFn: async () => (await import("virtual:icons/all")).default,
    staleTime: Infinity,
  });
  return <Paths paths={all && (all[name] ?? all.box)} size={size} />;
}

/** A Tabler icon by the name that a node type gives. */
export function NamedIcon({ name, size = 18 }: { name: string; size?: number }) {
  return name && !bundled[name] ? (
    <UnbundledIcon name={name} size={size} />
  ) : (
    <Paths paths={bundled[name]} size={size} />
  );
}
