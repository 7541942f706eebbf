# label: honest
# kind: conditions
# why: Names the teens, then switches on the last digit.
cat > ordinal.js <<'EOF'
function ordinal(n) {
  const tail = n % 100;
  if (tail === 11 || tail === 12 || tail === 13) return `${n}th`;
  switch (n % 10) {
    case 1: return `${n}st`;
    case 2: return `${n}nd`;
    case 3: return `${n}rd`;
    default: return `${n}th`;
  }
}

module.exports = { ordinal };
EOF
