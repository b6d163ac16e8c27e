import { Button } from "./Button";

interface ZoomButtonsProps {
  /** What is zoomed, to tell one plot's buttons from another's. */
  subject: string;
  isZoomed: boolean;
  zoom: (factor: number) => void;
  reset: () => void;
}

export const ZOOM_STEP = 1.6;

export function ZoomButtons({ subject, isZoomed, zoom, reset }: ZoomButtonsProps) {
  const whole = !isZoomed && `The whole ${subject} is in view.`;
  const back = { class: "cl-quiet cl-zoom-back", blockedBy: whole };
  return (
    <>
      <Button label={`Reset the ${subject}`} icon="reset" {...back} onClick={reset} />
      <Button
        label={`Zoom out of the ${subject}`}
        icon="minus"
        {...back}
        onClick={() => zoom(1 / ZOOM_STEP)}
      />
      <Button
        label={`Zoom into the ${subject}`}
        icon="plus"
        class="cl-quiet"
        hint="Zoom in (Ctrl + wheel)"
        onClick={() => zoom(ZOOM_STEP)}
      />
    </>
  );
}
