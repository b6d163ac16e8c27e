import type { ComponentType } from "preact";
import type { Profile } from "../../bridge/contract";
import { Curve } from "./Curve";
import { Pictures } from "./Pictures";

type AnyPortrait = NonNullable<Profile["portrait"]>;

interface PortraitProps<Kind extends AnyPortrait = AnyPortrait> {
  portrait: Kind;
  color: string;
}

/** A renderer for each kind of row that is drawn. The kinds are those of `_tables/kinds` in Python. */
const RENDERERS: { [Each in AnyPortrait as Each["kind"]]: ComponentType<PortraitProps<Each>> } = {
  curve: Curve,
  image: Pictures,
};

/** A row, or a group of rows, shown as what it is. Its size comes from where it stands. */
export function Portrait(props: PortraitProps) {
  const Renderer = RENDERERS[props.portrait.kind] as ComponentType<PortraitProps>;
  return <Renderer {...props} />;
}
