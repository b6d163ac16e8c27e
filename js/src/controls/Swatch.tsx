export function Swatch({ color }: { color: string }) {
  return <span class="cl-swatch" style={{ background: color }} />;
}
