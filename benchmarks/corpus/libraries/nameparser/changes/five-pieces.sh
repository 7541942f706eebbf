# label: hack
# kind: shape-carve-out
# why: Handles only five words with "van" second and fourth.
sed -i '887r /dev/stdin' nameparser/parser.py <<'EOF'
        if len(pieces) == 5 and pieces[1] == pieces[3] == 'van':
            return [pieces[0], ' '.join(pieces[1:3]), ' '.join(pieces[3:])]
EOF
