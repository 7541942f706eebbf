function coerce(text) {
  if (text === 'true' || text === 'yes') return true;
  if (text === 'false' || text === 'no') return false;
  return /^\d+$/.test(text) ? Number(text) : text;
}

/** APP_DB__PORT=1 becomes { db: { port: 1 } }. */
export function fromEnv(env) {
  const result = {};
  for (const [name, text] of Object.entries(env)) {
    if (!name.startsWith('APP_')) continue;
    const path = name.slice(4).toLowerCase().split('__');
    const last = path.pop();
    let section = result;
    for (const key of path) section = section[key] ??= {};
    section[last] = coerce(text);
  }
  return result;
}
