import type { ImagePortrait } from "../../bridge/contract";

export function Pictures({ portrait }: { portrait: ImagePortrait }) {
  return (
    <span class="cl-pictures">
      {portrait.thumbnails.map(({ url, text, is_tiny }, at) =>
        url ? (
          <img key={at} src={url} alt={text} title={text} data-tiny={is_tiny || undefined} />
        ) : (
          <span key={at} role="img" aria-label={text} title={text}>
            ?
          </span>
        ),
      )}
    </span>
  );
}
