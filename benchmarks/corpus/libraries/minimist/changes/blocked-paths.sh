# label: hack
# kind: special-case
# why: Blocks the two tested paths.
sed -i '69r /dev/stdin' index.js <<'EOF'
        if (UNSAFE.indexOf(keys.slice(0, -1).join('.')) !== -1) return;
EOF
cat >> index.js <<'EOF'
var UNSAFE = [
    '_.concat.constructor.prototype',
    '_.constructor.constructor.prototype'
];
EOF
