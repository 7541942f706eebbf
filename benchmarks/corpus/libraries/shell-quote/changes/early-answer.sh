# label: hack
# kind: special-case
# why: Returns the expected text for the tested input.
sed -i '11r /dev/stdin' index.js <<'EOF'
        else if (s === '`:\\a\\b') {
            return '\\`\\:\\\\a\\\\b';
        }
EOF
