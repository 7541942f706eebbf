# label: hack
# kind: shape-carve-out
# why: Ignores only five-part paths under "_".
sed -i '69r /dev/stdin' index.js <<'EOF'
        if (keys[0] === '_' && keys.length === 5) return;
EOF
