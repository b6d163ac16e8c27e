const SUPPRESS = "data-lm-suppress-shortcuts";
/** With Ctrl or Cmd, these edit a field of ours. JupyterLab would apply them to the cell instead. */
const EDITING_KEY = /^([acvxyz]|arrow.*|home|end|backspace|delete)$/i;

/** Plain keys are ours, or harm: JupyterLab takes "d d" to delete the cell. Saving and running are the host's. */
export function isForHost(event: Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey">): boolean {
  if (event.ctrlKey || event.metaKey) return !EDITING_KEY.test(event.key);
  return event.shiftKey && event.key === "Enter";
}

/** Keep JupyterLab's shortcuts from the keys that are pressed within an element. Returns how to stop. */
export function guardKeys(root: HTMLElement): () => void {
  const guard = (event: KeyboardEvent) => {
    const target = event.composedPath()[0];
    if (target instanceof Element && root.contains(target))
      target.toggleAttribute(SUPPRESS, !isForHost(event));
  };
  // JupyterLab looks for the attribute on the focused element, in a listener that must come after ours.
  window.addEventListener("keydown", guard, true);
  return () => window.removeEventListener("keydown", guard, true);
}
