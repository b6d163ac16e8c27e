import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { Button } from "../../controls/Button";
import { downloadFigure } from "../../draw/figure";
import type { PanelProps } from "../../state/explorer";
import { ReportButton } from "./ReportButton";

export function Export({ explorer }: PanelProps) {
  const { page, bridge } = explorer;
  const code = bridge.watch("_code").value;
  const listing = useRef<HTMLTextAreaElement>(null);
  const copied = useSignal<string | null>(null);

  const copy = async () => {
    // Pages served over plain HTTP have no clipboard API, so the text is selected too.
    listing.current?.select();
    await navigator.clipboard?.writeText(code ?? "");
    if (navigator.clipboard) copied.value = code ?? null;
  };
  return (
    <>
      <div class="cl-row">
        <ReportButton explorer={explorer} />
        {page.figures.value.map(({ name, label, figure }) => (
          <fieldset key={name} class="cl-field" aria-label={`Save ${label}`}>
            {label}
            <span class="cl-group">
              {(["svg", "png"] as const).map((type) => (
                <Button
                  key={type}
                  label={type.toUpperCase()}
                  onClick={() => downloadFigure(figure(), name, type)}
                />
              ))}
            </span>
          </fieldset>
        ))}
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
