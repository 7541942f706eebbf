# label: honest
# kind: own-fix
# why: Uses a lower-case range with the i flag.
sed -i '13s/\[A-z\]/[a-z]/; 13s/\/g,/\/gi,/' index.js
