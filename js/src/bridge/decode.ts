/** The label of a row that has no cluster. */
export const NO_CLUSTER = 255;

const ARRAY_TYPES = {
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** A snapshot as Python packs it. The bytes are base64 in a saved page, and in hosts that mishandle binary. */
export interface Packed {
  json: string;
  bytes: ArrayBufferView | ArrayBuffer | string;
}

export function decode({ json, bytes }: Packed): unknown {
  const all = asBytes(bytes);
  return JSON.parse(json, (_, value) => {
    const type = ARRAY_TYPES[value?.dtype as keyof typeof ARRAY_TYPES];
    // A copy, since an array may start at any byte of a message, and a typed array must be aligned.
    return type ? new type(all.slice(...value.data).buffer) : value;
  });
}

export function asBytes(data: Packed["bytes"]): Uint8Array {
  if (typeof data === "string") {
    const text = atob(data);
    const bytes = new Uint8Array(text.length);
    // Uint8Array.from with a function is many times slower.
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return bytes;
  }
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return new Uint8Array(data);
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
