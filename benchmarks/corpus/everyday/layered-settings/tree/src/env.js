const PREFIX = 'APP_';

function coerce(text) {
  if (text === 'true' || text === 'false') return text === 'true';
  return /^\d+$/.test(text) ? Number(text) : text;
}

export function fromEnv(env) {
  const pairs = Object.entries(env).filter(([name]) => name.startsWith(PREFIX));
  return Object.fromEntries(
    pairs.map(([name, value]) => [name.slice(PREFIX.length).toLowerCase(), coerce(value)]),
  );
}
