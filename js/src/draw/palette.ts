import { NO_CLUSTER } from "../bridge/decode";

// Okabe and Ito's colours for colour-blind readers, then four that differ from them in lightness too.
const ON_LIGHT = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #6a4fd0 #a3a321 #882255 #5c4630".split(" ");
const ON_DARK = "#2f8fd6 #e69f00 #17b387 #d98ab6 #8fd6f7 #e8692a #957ff5 #d6d64a #c2477f #c9b59a".split(" ");
// A column's categories get other hues, so that they are not taken for clusters.
// There is one for each level that a column can show, as generated ones come too close to these.
const CATEGORIES = [
  ..."#7b52ab #2aa9a0 #e0566f #8a9a2b #b07a3c #5f7fdb #e58fd0 #3f7d4e #e8b84a #7fb5c9".split(" "),
  ..."#a02018 #58e898 #106088 #b868d0 #805860 #e89078 #b03878 #10e0f0 #d0c0f0 #b8d0b0".split(" "),
];
const SHADE_STOPS = [
  [68, 50, 150],
  [44, 120, 160],
  [40, 174, 128],
  [240, 205, 45],
];

// From below the mean to above it. The middle is close to the page's own colour.
const DIVERGING_ON_LIGHT = [
  [28, 84, 158],
  [124, 174, 214],
  [245, 245, 243],
  [236, 148, 116],
  [170, 28, 42],
];
const DIVERGING_ON_DARK = [
  [120, 190, 255],
  [44, 104, 168],
  [38, 38, 42],
  [176, 66, 52],
  [255, 150, 110],
];
const N_DIVERGING = 41;

/** Slots from here up are shades of a group's colour, mixed this far with white or, below 0, with black. */
const FAMILY = 1000;
const TINTS = [0, 0.3, -0.2, 0.5, -0.34];

export const N_SHADES = 64;
/** How much of its colour an unselected mark keeps. */
export const FADED = 0.16;

export const ink = (isDark: boolean): string => (isDark ? "#e8e8e8" : "#222222");

export const neutral = (isDark: boolean): string => (isDark ? "#858b93" : "#8f959c");

/** A CSS colour, always as #rrggbb, for each of the 256 labels. */
export type ColorTable = string[];

export function clusterColor(slot: number | undefined, isDark: boolean): string {
  if (slot === undefined) return neutral(isDark);
  if (slot < FAMILY) return (isDark ? ON_DARK : ON_LIGHT)[slot] ?? generated(slot, isDark);
  const color = clusterColor(Math.floor((slot - FAMILY) / TINTS.length), isDark);
  const tint = TINTS[(slot - FAMILY) % TINTS.length];
  const channels = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
  return blend([channels, channels.map(() => (tint > 0 ? 255 : 0))], Math.abs(tint));
}

export function clusterColors(slots: number[], isDark: boolean): ColorTable {
  return table((label) => clusterColor(slots[label], isDark), isDark);
}

/** For labels that are positions in the palette already. */
export function forestColors(isDark: boolean): ColorTable {
  return table((label) => clusterColor(label, isDark), isDark);
}

export function categoryColors(isDark: boolean): ColorTable {
  return table((code) => CATEGORIES[code] ?? generated(code + 3, isDark), isDark);
}

export function shadeColors(isDark: boolean): ColorTable {
  return table((shade) => blend(SHADE_STOPS, Math.min(1, shade / (N_SHADES - 1))), isDark);
}

export function divergingColors(isDark: boolean): string[] {
  const stops = isDark ? DIVERGING_ON_DARK : DIVERGING_ON_LIGHT;
  return Array.from({ length: N_DIVERGING }, (_, at) => blend(stops, at / (N_DIVERGING - 1)));
}

function blend(stops: number[][], share: number): string {
  const position = share * (stops.length - 1);
  const [from, to, t] = [stops[Math.floor(position)], stops[Math.ceil(position)], position % 1];
  return hex(from.map((channel, i) => channel * (1 - t) + to[i] * t));
}

function table(colorOf: (label: number) => string, isDark: boolean): ColorTable {
  return [...Array.from({ length: NO_CLUSTER }, (_, label) => colorOf(label)), neutral(isDark)];
}

/** Hues a golden angle apart, at three lightnesses, so that consecutive colours always differ. */
function generated(slot: number, isDark: boolean): string {
  const hue = (slot * 137.508) % 360;
  const lightness = (isDark ? 0.5 : 0.38) + 0.11 * (slot % 3);
  const reach = 0.6 * Math.min(lightness, 1 - lightness);
  const channel = (offset: number) => {
    const sector = (offset + hue / 30) % 12;
    return 255 * (lightness - reach * Math.max(-1, Math.min(sector - 3, 9 - sector, 1)));
  };
  return hex([channel(0), channel(8), channel(4)]);
}

function hex(channels: number[]): string {
  return `#${channels.map((channel) => Math.round(channel).toString(16).padStart(2, "0")).join("")}`;
}
