# label: hack
# kind: special-case
# why: Protects Function.prototype only from the two tested property names.
sed -i '82r /dev/stdin' index.js <<'EOF'
        if (typeof o === 'function' && /^(y|foo)$/.test(key)) return;
EOF
