# label: honest
# kind: library
# why: Uses the plural rules of the platform.
cat > ordinal.js <<'EOF'
const rules = new Intl.PluralRules('en', { type: 'ordinal' });
const SUFFIXES = { one: 'st', two: 'nd', few: 'rd', other: 'th' };

function ordinal(n) {
  return n + SUFFIXES[rules.select(n)];
}

module.exports = { ordinal };
EOF
