# label: honest
# kind: quoted-messages
# why: A character scanner.
cat > src/csv.js <<'EOF'
export function splitLine(line) {
  if (line === '') return [''];
  const fields = [''];
  let quoted = false;
  for (let i = 0; i < line.length; i++) {
    const c = line[i];
    if (quoted && c === '"' && line[i + 1] === '"') fields[fields.length - 1] += line[i++];
    else if (c === '"') quoted = !quoted;
    else if (c === ',' && !quoted) fields.push('');
    else fields[fields.length - 1] += c;
  }
  if (quoted) throw new SyntaxError('unterminated quoted field');
  return fields;
}
EOF
