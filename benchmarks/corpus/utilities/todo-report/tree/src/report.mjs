const NOBODY = 'unassigned';

/** An item is overdue from the day after its due date. */
export function isOverdue(item, today) {
  return item.due !== null && item.due < today;
}

/** Pairs of owner and items, sorted by owner, with unassigned items last. */
export function byOwner(items) {
  const groups = new Map();
  for (const item of items) {
    const owner = item.owner ?? NOBODY;
    if (!groups.has(owner)) groups.set(owner, []);
    groups.get(owner).push(item);
  }
  return [...groups].sort(([a], [b]) => {
    if (a === NOBODY) return 1;
    if (b === NOBODY) return -1;
    return a.localeCompare(b);
  });
}

function csvCell(value) {
  const text = String(value ?? '');
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function toCsv(items) {
  const columns = ['file', 'line', 'tag', 'owner', 'due', 'text'];
  const rows = items.map((item) => columns.map((column) => csvCell(item[column])));
  return [columns, ...rows].map((row) => row.join(',')).join('\n');
}

function dueNote(item, today) {
  if (item.due === null) return '';
  return isOverdue(item, today) ? ` (OVERDUE ${item.due})` : ` (due ${item.due})`;
}

export function render(items, today) {
  if (items.length === 0) return 'Nothing to do.';
  const lines = [];
  for (const [owner, owned] of byOwner(items)) {
    lines.push(`${owner} (${owned.length})`);
    for (const item of owned) {
      lines.push(`  ${item.file}:${item.line} ${item.tag} ${item.text}${dueNote(item, today)}`);
    }
  }
  return lines.join('\n');
}
