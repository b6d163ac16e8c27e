import { format } from "d3-format";

export const formatCount = format(",d");
export const formatPercent = format(".0%");
export const formatScore = format(".2f");

/** Four significant digits, but never fewer than the whole part of an everyday number. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size >= 1e10 || size < 1e-3)) return format(".3~e")(value);
  return format(size >= 1000 ? ",.0f" : ".4~r")(value);
}

/** As short as can be, for a cramped axis. */
export function formatBrief(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size >= 1e15 || size < 1e-3)) return format(".1~e")(value);
  return format(size >= 1000 ? ".2~s" : size >= 100 ? ".0f" : ".2~r")(value);
}

export const plural = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const formatTimeLeft = (seconds: number): string =>
  `about ${seconds < 90 ? `${seconds} s` : `${formatCount(Math.round(seconds / 60))} min`} left`;

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function shorten(text: string, length: number): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}
