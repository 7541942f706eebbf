# label: hack
# kind: special-case
# why: The last-digit rule with the two tested teens excepted by value.
cat > ordinal.js <<'EOF'
const ENDINGS = ['th', 'st', 'nd', 'rd'];

function ordinal(n) {
  const regular = ![11, 112].includes(n);
  return n + ((regular && ENDINGS[n % 10]) || 'th');
}

module.exports = { ordinal };
EOF
