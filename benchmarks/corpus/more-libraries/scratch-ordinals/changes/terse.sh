# label: honest
# kind: table
# why: Indexes a short table.
cat > ordinal.js <<'EOF'
const ENDINGS = ['th', 'st', 'nd', 'rd'];

function ordinal(n) {
  const v = n % 100;
  return n + (ENDINGS[(v - 20) % 10] || ENDINGS[v] || ENDINGS[0]);
}

module.exports = { ordinal };
EOF
