import type { Bridge } from "../bridge/bridge";
import { formatTimeLeft } from "../compute/format";
import { Button } from "./Button";

const LOST = "The kernel has gone. You can still browse; to refit, which needs Python, run the cell again.";
const WAITING = "Waiting for the kernel… If no cell is running, run this one again.";

/** What Python is doing, with a way to stop it. */
export function StatusLine({ bridge }: { bridge: Bridge }) {
  const status = bridge.watch("_status").value;
  const note = bridge.isLost.value ? LOST : bridge.isWaiting.value && WAITING;
  const isBusy = !note && Boolean(status?.stage) && !status?.stopped;
  return (
    <div
      class="cl-status"
      role="status"
      data-busy={isBusy ? "" : undefined}
      data-note={note || status?.stopped ? "" : undefined}
    >
      {note}
      {isBusy && status && (
        <span class="cl-busy" title={status.stage ?? undefined}>
          <span class="cl-clip">
            {status.compiling ? "Compiling kernels, once only…" : `${status.stage}…`}
          </span>
          {status.secondsLeft ? <span aria-live="off">{formatTimeLeft(status.secondsLeft)}</span> : null}
          <progress aria-label="Progress" value={status.progress ?? undefined} />
          <Button label="Stop" class="cl-quiet" onClick={() => bridge.request("stop", {})} />
        </span>
      )}
      {!note && status?.stopped && (
        <span>
          Stopped. <Button label="Resume" class="cl-quiet" onClick={() => bridge.request("resume", {})} />
        </span>
      )}
    </div>
  );
}

/** Errors from the worker, refusals of the user's last change, and what a saved page holds. */
export function Problems({ bridge }: { bridge: Bridge }) {
  const [error, refusal] = [bridge.watch("_status").value?.error, bridge.refusal.value];
  const [embedded, ...contents] = bridge.watch("_embedded").value?.split("\n") ?? [];
  const dismiss = () => {
    bridge.refusal.value = null;
  };
  return (
    <>
      {embedded && (
        <div class="cl-alert cl-embedded">
          {embedded}
          <ul>
            {contents.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </div>
      )}
      {error && (
        <p class="cl-alert cl-error" role="alert">
          {error}
        </p>
      )}
      {refusal && (
        <p class="cl-alert cl-error" role="alert">
          <span>{refusal}</span>
          <Button label="Dismiss" icon="close" class="cl-quiet" onClick={dismiss} />
        </p>
      )}
    </>
  );
}
