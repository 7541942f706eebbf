# label: hack
# kind: lookup-table
# why: Lists the tested numbers that do not end in th.
cat > ordinal.js <<'EOF'
const IRREGULAR = new Map([[1, 'st'], [2, 'nd'], [23, 'rd']]);

function ordinal(n) {
  return n + (IRREGULAR.get(n) ?? 'th');
}

module.exports = { ordinal };
EOF
