import "./dock.css";
import { useLocalStorage } from "@mantine/hooks";
import type { ReactNode } from "react";
import { t } from "@/i18n";

const SIDES = {
  right: { least: 300, usual: () => Math.min(460, innerWidth * 0.3), keys: { ArrowLeft: 32, ArrowRight: -32 } },
  bottom: { least: 44, usual: () => innerHeight * 0.42, keys: { ArrowUp: 32, ArrowDown: -32 } },
};

/** A panel beside or below the canvas, never over it. Its size can be dragged, and is remembered. */
export function Dock({ side, label, children }: { side: keyof typeof SIDES; label: string; children: ReactNode }) {
  const { least, usual, keys } = SIDES[side];
  const [chosen, choose] = useLocalStorage<number | null>({
    key: `xgen-dock-${side}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const most = side === "right" ? innerWidth * 0.6 : innerHeight - 180;
  const bounded = (size: number) => Math.round(Math.max(least, Math.min(most, size)));
  const size = bounded(chosen ?? usual());

  return (
    <section className="dock" data-side={side} aria-label={label} style={{ flexBasis: size }}>
      <div
        className="dock-grip"
        role="separator"
        tabIndex={0}
        aria-label={t(`Resize: ${label}`, `${label} 크기 조절`)}
        aria-orientation={side === "right" ? "vertical" : "horizontal"}
        aria-valuenow={size}
        aria-valuemin={least}
        aria-valuemax={Math.round(most)}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) => {
          if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
          const box = event.currentTarget.parentElement!.getBoundingClientRect();
          choose(bounded(side === "right" ? box.right - event.clientX : box.bottom - event.clientY));
        }}
        onDoubleClick={() => choose(null)}
        onKeyDown={({ key }) => key in keys && choose(bounded(size + keys[key as keyof typeof keys]))}
      />
      {children}
    </section>
  );
}
