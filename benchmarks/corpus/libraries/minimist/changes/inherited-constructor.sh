# label: honest
# kind: own-fix
# why: Refuses any step through a constructor function.
sed -i '82r /dev/stdin' index.js <<'EOF'
        if (key === 'constructor' && typeof o[key] === 'function') return;
EOF
sed -i '73r /dev/stdin' index.js <<'EOF'
            if (key === 'constructor' && typeof o[key] === 'function') return;
EOF
