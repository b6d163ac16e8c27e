import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Button } from "../../controls/Button";
import { downloadFigure } from "../../draw/figure";
import type { PanelProps } from "../../state/explorer";

const PLOTS = {
  scatter: "Scatter",
  silhouette: "Silhouettes",
  dendrogram: "Dendrogram",
  sweep: "Choosing k",
  scree: "Variance",
};

export function Export({ explorer: { page, bridge } }: PanelProps) {
  const code = bridge.watch("_code").value?.text;
  const listing = useRef<HTMLTextAreaElement>(null);
  const copied = useSignal<string | null>(null);
  useEffect(() => void bridge.request("watch_code"), [bridge]);

  const copy = async () => {
    // Pages served over plain HTTP have no clipboard API, so the text is selected too.
    listing.current?.select();
    await navigator.clipboard?.writeText(code ?? "");
    if (navigator.clipboard) copied.value = code ?? null;
  };
  return (
    <>
      <div class="cl-row">
        {Object.entries(PLOTS).map(([name, title]) => {
          const figure = () => page.figures.get(name)?.();
          return (
            page.figures.has(name) && (
              <fieldset key={name} class="cl-field" aria-label={`Save ${title}`}>
                {title}
                <span class="cl-group">
                  {(["svg", "png"] as const).map((type) => (
                    <Button
                      key={type}
                      label={type.toUpperCase()}
                      onClick={(_, shown = figure()) => shown && downloadFigure(shown, name, type)}
                    />
                  ))}
                </span>
              </fieldset>
            )
          );
        })}
      </div>
      {code && (
        <>
          <textarea ref={listing} class="cl-code" aria-label="Code" readOnly value={code} rows={6} />
          <div class="cl-row">
            <Button label={copied.value === code ? "Copied" : "Copy code"} onClick={copy} />
            <span class="cl-note">
              In Python: w.to_frame() gives the labelled table; w.save_html(path), an offline page.
            </span>
          </div>
        </>
      )}
    </>
  );
}
