// A picture as an untrimmed packet. docs/formats.md gives the layout.

const MAGIC_AND_VERSION = [...new TextEncoder().encode("CAMIT"), 1];
const HEADER_BYTES = 14;
const PART_HEADER_BYTES = 5;

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

function crc32(bytes) {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export function picturePacket(timeS, width, height, jpeg) {
  const time = new DataView(new ArrayBuffer(8));
  time.setFloat64(0, timeS, true);
  const view = new DataView(new ArrayBuffer(5));
  view.setUint16(0, width, true);
  view.setUint16(2, height, true);
  const parts = Object.entries({ T: new Uint8Array(time.buffer), V: new Uint8Array(view.buffer), C: jpeg });

  const packet = new Uint8Array(parts.reduce((sum, [, data]) => sum + PART_HEADER_BYTES + data.length, HEADER_BYTES));
  const fields = new DataView(packet.buffer);
  let at = HEADER_BYTES;
  for (const [tag, data] of parts) {
    packet[at] = tag.charCodeAt(0);
    fields.setUint32(at + 1, data.length, true);
    packet.set(data, at + PART_HEADER_BYTES);
    at += PART_HEADER_BYTES + data.length;
  }
  packet.set(MAGIC_AND_VERSION);
  fields.setUint32(6, packet.length, true);
  fields.setUint32(10, crc32(packet.subarray(HEADER_BYTES)), true);
  return packet;
}
