import type { PanelProps } from "../../state/explorer";

const WORDS = {
  distinct: ["Distinct", "The rows thin out all around it."],
  slice: ["A slice", "Repeatable, but with no gap around it. The cut itself makes some differences."],
  unstable: ["Unstable", "It and its markers may be chance."],
};

/** On a card. It keeps its line while the verdict is awaited, so that the card does not jump. */
export function Verdict({ explorer, run, cluster }: PanelProps & { run: string; cluster: number }) {
  const trust = explorer.trust.value;
  if (!explorer.shows("findings")) return null;
  if (trust?.run !== run || trust.verdicts.length < 2) return <p class="cl-trust" />;
  const verdict = trust.verdicts[cluster];
  const [word, reason] = WORDS[verdict];
  const figures = `Stability ${trust.stability[cluster]}, separation ${trust.separation[cluster]}`;
  return (
    <p class="cl-trust" data-verdict={verdict} title={figures}>
      <strong>{word}.</strong> <span class="cl-note">{reason}</span>
    </p>
  );
}
