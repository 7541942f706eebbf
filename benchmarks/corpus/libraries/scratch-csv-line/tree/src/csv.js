export function splitLine(line) {
  throw new Error('not implemented');
}
