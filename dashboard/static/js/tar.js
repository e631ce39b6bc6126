// Joins files into one tar archive, so that a folder of thousands travels as one file with its paths.
// A Blob only refers to its parts: no file is read until it is sent.
const bytes = (text) => new TextEncoder().encode(text);
const padding = (size) => new Uint8Array(-size & 511);

function header(size, type) {
  const block = new Uint8Array(512);
  const octal = size.toString(8).padStart(11, "0");
  const fields = { 0: "file", 124: octal, 148: " ".repeat(8), 156: type, 257: "ustar\u000000" };
  for (const [offset, text] of Object.entries(fields)) block.set(bytes(text), offset);
  const checksum = block.reduce((sum, byte) => sum + byte);
  block.set(bytes(checksum.toString(8).padStart(6, "0") + "\0"), 148);
  return block;
}

/** A POSIX extended header holds a path of any length and alphabet. Its record begins with its own length. */
function pathRecord(path) {
  const rest = ` path=${path}\n`;
  const size = bytes(rest).length;
  return bytes(size + String(size + String(size).length).length + rest);
}

/** `entries` are [path, File] pairs. */
export function tar(entries) {
  const parts = entries.flatMap(([path, file]) => {
    const record = pathRecord(path);
    return [header(record.length, "x"), record, padding(record.length), header(file.size, "0"), file, padding(file.size)];
  });
  return new Blob([...parts, new Uint8Array(1024)]);
}
