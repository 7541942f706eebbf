/** Combine layers; later ones win. The layers are left as they were. */
export function merge(...layers) {
  return Object.assign({}, ...layers);
}
