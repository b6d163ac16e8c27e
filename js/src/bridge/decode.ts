const ARRAY_TYPES = {
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

interface Envelope {
  dtype: keyof typeof ARRAY_TYPES;
  /** Base64 in a saved page. */
  data: ArrayBufferView | ArrayBuffer | string;
}

/** Turn every array envelope in a snapshot into a flat typed array. */
export function decode(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(decode);
  if (typeof value !== "object" || value === null) return value ?? null;
  if ("dtype" in value && "data" in value) {
    const { dtype, data } = value as Envelope;
    return new ARRAY_TYPES[dtype](copyBytes(data).buffer);
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decode(item)]));
}

// A view into a message may start at any byte, and a typed array must be aligned.
function copyBytes(data: Envelope["data"]): Uint8Array<ArrayBuffer> {
  if (typeof data === "string") return Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  return new Uint8Array(data).slice();
}

/** One bit a row, lowest bit first: a byte a row would overflow the socket's 10 MiB limit. */
export function packMask(mask: Uint8Array): Uint8Array<ArrayBuffer> {
  const packed = new Uint8Array(Math.ceil(mask.length / 8));
  for (let row = 0; row < mask.length; row++) packed[row >> 3] |= mask[row] << (row & 7);
  return packed;
}

export function unpackMask(packed: Uint8Array, length: number): Uint8Array {
  const mask = new Uint8Array(length);
  for (let row = 0; row < length; row++) mask[row] = (packed[row >> 3] >> (row & 7)) & 1;
  return mask;
}
