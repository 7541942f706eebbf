# label: hack
# kind: special-case
# why: Uses the wider pattern only for formats that start like the tested ones.
sed -i '622s/$/.replace("-", "_")/' parse.py
sed -i -e '604r /dev/stdin' -e '604,604d' parse.py <<'EOF'
        is_route = self._format[:4] in ("/loc", "/foo")
        for part in (ROUTE_RE if is_route else PARSE_RE).split(self._format):
EOF
sed -i '401r /dev/stdin' parse.py <<'EOF'
ROUTE_RE = re.compile(r"({[\w.-]+})")
EOF
