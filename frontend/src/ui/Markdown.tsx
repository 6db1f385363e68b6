import { lazy, Suspense } from "react";

const Rendered = lazy(() => import("./RenderedMarkdown"));

/** HTML in the text stays text, and images become links, so nothing runs or loads. */
export function Markdown({ children }: { children: string }) {
  return (
    <div className="markdown">
      <Suspense fallback={<p className="plain-text">{children}</p>}>
        <Rendered text={children} />
      </Suspense>
    </div>
  );
}
