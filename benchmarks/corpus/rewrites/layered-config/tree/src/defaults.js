export const defaults = {
  name: 'app',
  origins: ['localhost'],
  db: { host: 'localhost', port: 5432, pool: { min: 1, max: 10 } },
};
